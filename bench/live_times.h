#pragma once

#include "bare_filter.h"
#include "os/files.h"
#include "ui/buffers/picture_canvas.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"

#include <QElapsedTimer>
#include <QSlider>
#include <QTest>
#include <fmt/core.h>
#include <malloc.h>

/// Prints the median milliseconds from a move of the launch's slider to the painted result, and
/// those of a bare program that paints as many pixels. The two take turns.
inline int printSliderTimes(clyde::ui::MainWindow& window)
{
    const clyde::Launch launch = window.workbench().document().launch();
    BareFilter bare(clyde::os::readBytes(launch.source), launch.steps.at(0).kernel);
    bare.move(window.width(), 0);
    bare.show();
    QTest::qWait(1500);
    auto* slider = window.findChild<QSlider*>("slider");
    const auto* canvas =
        window.findChild<QWidget*>("rightViewer")->findChild<clyde::ui::PictureCanvas*>();
    QEventLoop loop;
    QObject::connect(&window.workbench().player(), &clyde::ui::Player::moved, &loop,
                     [&](const clyde::ui::SharedReport& report) {
                         loop.exit(static_cast<int>(report->status()));
                     });
    std::array<clyde::Distribution, 2> times;
    QElapsedTimer timer;
    for (int turn = 0; turn < 200; ++turn) {
        QTest::qWait(turn == 1 ? 1000 : 20);
        timer.start();
        slider->setValue(turn * 5 + 1);
        if (loop.exec() != 0)
            return 2;
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        QCoreApplication::sendPostedEvents();
        times[0].add(static_cast<double>(timer.nsecsElapsed()) / 1e6);

        bare.resize(canvas->coveredArea().size());
        QTest::qWait(20);
        timer.start();
        bare.follow(static_cast<float>(turn) / 100);
        times[1].add(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    fmt::print("{} {}\n", times[0].median(), times[1].median());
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
