#pragma once

#include "model/profile.h"
#include "os/files.h"
#include "ui/timeline/timeline_view.h"

#include <QElapsedTimer>
#include <QScrollBar>
#include <QTest>
#include <fmt/core.h>

/// Prints the median and the longest milliseconds of a frame, while it zooms in to single commands
/// and moves along at each level.
inline int printFrameTimes(const std::string& file)
{
    clyde::ui::TimelineView view;
    view.resize(1920, 400);
    view.showTimeline(
        std::make_shared<clyde::Timeline>(clyde::unpackTimeline(clyde::os::readBytes(file))));
    view.show();
    if (!QTest::qWaitForWindowExposed(&view))
        return 2;
    clyde::Distribution times;
    double longest = 0;
    for (int frame = 0; frame < 240; ++frame) {
        QElapsedTimer timer;
        timer.start();
        if (frame % 10 == 9)
            view.zoom(2);
        else
            view.horizontalScrollBar()->triggerAction(QScrollBar::SliderSingleStepAdd);
        view.viewport()->repaint();
        const double ms = static_cast<double>(timer.nsecsElapsed()) / 1e6;
        times.add(ms);
        longest = std::max(longest, ms);
    }
    fmt::print("{}\n{}\n", times.median(), longest);
    return 0;
}
