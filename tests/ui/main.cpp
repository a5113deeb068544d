// test-ui SUITE [Qt Test's arguments]

#include "suites.h"

#include <QApplication>
#include <QTest>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QStringList arguments = QApplication::arguments();
    const auto suite = clyde::ui::suites().find(arguments.value(1).toStdString());
    if (suite == clyde::ui::suites().end())
        qFatal("Name a file of tests, such as editor for editor_test.cpp");
    arguments.removeAt(1);
    return QTest::qExec(suite->second().get(), arguments);
}
