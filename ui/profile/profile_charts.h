#pragma once

#include "model/profile.h"

class QWidget;

// Each makes a new widget for one profile.

namespace clyde::ui {

QWidget* makeHistogram(const Distribution& times);
QWidget* makeTimeline(const std::vector<TimelineEntry>& entries);
/// The launch's rate against its operations for each byte, under the device's two limits.
QWidget* makeRoofline(const Profile& profile);

} // namespace clyde::ui
