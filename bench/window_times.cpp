// bench-window-times LAUNCH.toml ROUNDS
//
// Opens the real window, and prints the median milliseconds from Ctrl+R to the painted result:
// first for unchanged text, then after an edit that changes the program each time.

#include "ui/editor/source_editor.h"
#include "ui/main_window.h"
#include "ui/workbench.h"

#include <QApplication>
#include <QDateTime>
#include <QElapsedTimer>
#include <QTest>
#include <algorithm>
#include <fmt/core.h>

namespace {

double millisecondsToResult(clyde::ui::MainWindow& window)
{
    QEventLoop loop;
    QObject::connect(&window.workbench(), &clyde::ui::Workbench::finished, &loop,
                     [&](const clyde::ui::SharedReport& report) {
                         loop.exit(static_cast<int>(report->status()));
                     });
    QElapsedTimer timer;
    timer.start();
    QTest::keyClick(window.windowHandle(), Qt::Key_R, Qt::ControlModifier);
    if (loop.exec() != 0)
        qFatal("The launch does not run cleanly");
    // Layouts first, and then the painting that they and the result have asked for.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QCoreApplication::sendPostedEvents();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

double medianTime(clyde::ui::MainWindow& window, int rounds,
                  const std::function<void()>& beforeEach)
{
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        beforeEach();
        times.push_back(millisecondsToResult(window));
    }
    std::ranges::sort(times);
    return times.at(times.size() / 2);
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    clyde::ui::MainWindow window(arguments.value(1).toStdString());
    const int rounds = std::max(arguments.value(2).toInt(), 1);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        return 2;
    millisecondsToResult(window);
    fmt::print("{}\n", medianTime(window, rounds, [] {}));

    auto* editor = window.findChild<clyde::ui::SourceEditor*>();
    const QString original = editor->text();
    // A constant that no earlier run has had, so that no driver's cache knows the program.
    fmt::print("{}\n", medianTime(window, rounds, [&] {
                   editor->setText(QString(original).replace(
                       "2.0f", QString("2.%1f").arg(QDateTime::currentMSecsSinceEpoch())));
               }));
    return 0;
}
