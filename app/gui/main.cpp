#include "ui/shell/main_window.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QApplication::setApplicationName("Clyde");
    QApplication::setDesktopFileName("clyde");
    const QStringList arguments = QApplication::arguments();
    clyde::ui::MainWindow window(arguments.size() > 1 ? arguments[1].toStdString() : "");
    window.show();
    return QApplication::exec();
}
