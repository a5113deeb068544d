// bench-window-times FILE ROUNDS|start|keys|diagnostics|steps|pages|timeline|slider|play FRAMES
//
// Opens the real window, and prints the median milliseconds from Ctrl+R to the painted result:
// first for unchanged text, then after an edit that changes the program each time. `diagnostics`
// prints those from the end of the pause in typing to the squiggles; `steps` those of a step
// forwards and of one back, in the middle of work-item 0's trace; `pages` those of a jump to
// another page of the output's table. The headers beside this file have the others.

#include "live_times.h"
#include "timeline_times.h"
#include "typing.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"
#include "ui/trace/trace_panel.h"

#include <QApplication>
#include <QDateTime>
#include <QElapsedTimer>
#include <QScrollBar>
#include <QTest>
#include <algorithm>
#include <fmt/core.h>

namespace {

double millisecondsToResult(clyde::ui::MainWindow& window)
{
    const QObject listener;
    clyde::ui::SharedReport result;
    QObject::connect(&window.workbench(), &clyde::ui::Workbench::finished, &listener,
                     [&](const clyde::ui::SharedReport& report) { result = report; });
    QElapsedTimer timer;
    timer.start();
    QTest::keyClick(window.windowHandle(), Qt::Key_R, Qt::ControlModifier);
    // A short run has ended already, among the events that the click has handled.
    while (!result)
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (result->status() != clyde::Status::Ok)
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

int printStepTimes(clyde::ui::MainWindow& window)
{
    auto* cursor = window.findChild<clyde::ui::TraceCursor*>();
    QTest::qWait(1000);
    window.findChild<clyde::ui::TracePanel*>()->requestTrace(0, {});
    if (!QTest::qWaitFor([&] { return cursor->trace() != nullptr; }, 60'000))
        return 2;
    cursor->goTo(cursor->trace()->size() / 2);
    for (const Qt::KeyboardModifier back : {Qt::NoModifier, Qt::ControlModifier}) {
        clyde::Distribution times;
        for (int turn = 0; turn < 200; ++turn) {
            QTest::qWait(5);
            QElapsedTimer timer;
            timer.start();
            QTest::keyClick(window.windowHandle(), Qt::Key_F10, back);
            QCoreApplication::sendPostedEvents();
            times.add(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        }
        fmt::print("{}\n", times.median());
    }
    return 0;
}

double medianTimeToScroll(clyde::ui::MainWindow& window)
{
    auto* viewer = window.findChild<QWidget*>("rightViewer");
    auto* bar = viewer->findChild<QScrollBar*>("elementScrollBar");
    QTest::qWait(3000);
    if (!bar->isVisible() || bar->maximum() == 0)
        qFatal("The table is not on the screen");
    clyde::Distribution times;
    for (int turn = 0; turn < 200; ++turn) {
        QTest::qWait(5);
        QElapsedTimer timer;
        timer.start();
        bar->setValue(bar->maximum() / 200 * (turn * 77 % 200));
        QCoreApplication::sendPostedEvents();
        times.add(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    return times.median();
}

double medianTimeToDiagnosis(clyde::ui::MainWindow& window, QsciScintilla& editor)
{
    QEventLoop loop;
    QObject::connect(&window.workbench().language(), &clyde::ui::LanguageService::diagnosed, &loop,
                     &QEventLoop::quit);
    QTest::qWait(4000);
    std::vector<double> times;
    for (int round = 0; round < 9; ++round) {
        QTest::qWait(1000);
        editor.insertAt(QString("constant int added%1 = 1;\n").arg(round), 0, 0);
        QElapsedTimer timer;
        timer.start();
        loop.exec();
        times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6 -
                        clyde::ui::Workbench::pauseInTypingMs);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

int measure(const QStringList& arguments)
{
    if (arguments.value(2) == "timeline")
        return printFrameTimes(arguments.value(1).toStdString());
    clyde::ui::MainWindow window(arguments.value(1).toStdString());
    const int rounds = std::max(arguments.value(2).toInt(), 1);
    auto* editor = window.findChild<clyde::ui::EditorTabs*>()->current();
    if (arguments.value(2) == "start" || arguments.value(2) == "keys")
        return measureTyping(window, *editor, arguments.value(2));
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        return 2;
    if (arguments.value(2) == "slider" || arguments.value(2) == "play") {
        window.resize(1920, 1080);
        window.workbench().setDebug(arguments.value(3) != "ndebug");
        return arguments.value(2) == "slider"
                   ? printSliderTimes(window)
                   : printPlayTimes(window, arguments.value(3).toULongLong());
    }
    if (arguments.value(2) == "steps")
        return printStepTimes(window);
    if (arguments.value(2) == "diagnostics") {
        fmt::print("{}\n", medianTimeToDiagnosis(window, *editor));
        return 0;
    }
    millisecondsToResult(window);
    if (arguments.value(2) == "pages") {
        fmt::print("{}\n", medianTimeToScroll(window));
        return 0;
    }
    fmt::print("{}\n", medianTime(window, rounds, [] {}));

    const QString original = editor->text();
    // A constant that no earlier run has had, so that no driver's cache knows the program.
    fmt::print("{}\n", medianTime(window, rounds, [&] {
                   editor->setText(QString(original).replace(
                       "2.0f", QString("2.%1f").arg(QDateTime::currentMSecsSinceEpoch())));
               }));
    return 0;
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    try {
        return measure(QApplication::arguments());
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 2;
    }
}
