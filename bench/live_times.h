#pragma once

#include "ui/buffers/picture_canvas.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"

#include <QElapsedTimer>
#include <QSlider>
#include <QTest>
#include <fmt/core.h>
#include <malloc.h>

/// Prints the median milliseconds from a move of the launch's slider to the painted result, and
/// the picture's width and height on the screen.
inline int printSliderTimes(clyde::ui::MainWindow& window)
{
    QTest::qWait(1500);
    auto* slider = window.findChild<QSlider*>("slider");
    QEventLoop loop;
    QObject::connect(&window.workbench().player(), &clyde::ui::Player::moved, &loop,
                     [&](const clyde::ui::SharedReport& report) {
                         loop.exit(static_cast<int>(report->status()));
                     });
    clyde::Distribution times;
    for (int turn = 0; turn < 100; ++turn) {
        QTest::qWait(turn == 1 ? 1000 : 20);
        QElapsedTimer timer;
        timer.start();
        slider->setValue(turn * 10 + 1);
        if (loop.exec() != 0)
            return 2;
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        QCoreApplication::sendPostedEvents();
        times.add(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    const QRect area = window.findChild<QWidget*>("rightViewer")
                           ->findChild<clyde::ui::PictureCanvas*>()
                           ->coveredArea();
    fmt::print("{} {} {}\n", times.median(), area.width(), area.height());
    return 0;
}

/// Plays up to a frame. Prints the longest milliseconds for which the window took no event, the
/// pictures per second, and the bytes that this process has in use at a tenth of the way and at the
/// end.
inline int printPlayTimes(clyde::ui::MainWindow& window, std::uint64_t frames)
{
    clyde::ui::Player& player = window.workbench().player();
    QTest::qWait(1500);
    player.play();
    if (!QTest::qWaitFor([&] { return player.frame() > 0; }, 60'000))
        return 2;
    QEventLoop loop;
    QTimer ticks;
    QElapsedTimer whole;
    QElapsedTimer gap;
    qint64 longest = 0;
    double pictures = 0;
    std::size_t early = 0;
    const auto bytesInUse = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    QObject::connect(&player, &clyde::ui::Player::moved, &loop, [&] { ++pictures; });
    QObject::connect(&ticks, &QTimer::timeout, &loop, [&] {
        longest = std::max(longest, gap.restart());
        early = early == 0 && player.frame() >= frames / 10 ? bytesInUse() : early;
        if (player.frame() >= frames || !player.isPlaying())
            loop.exit(player.isPlaying() ? 0 : 2);
    });
    ticks.start(2);
    whole.start();
    gap.start();
    const int status = loop.exec();
    fmt::print("{} {} {} {}\n", longest, 1000 * pictures / static_cast<double>(whole.elapsed()),
               early, bytesInUse());
    return status;
}
