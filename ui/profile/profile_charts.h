#pragma once

#include "model/profile.h"

class QString;
class QWidget;

// Each makes a new widget for one profile.

namespace clyde::ui {

QWidget* makeHistogram(const std::vector<Distribution::Bin>& bins, const QString& across,
                       const QString& counted);
QWidget* makeTimeline(const std::vector<TimelineEntry>& entries);
/// The launch's rate against its operations for each byte, under the device's two limits.
QWidget* makeRoofline(const Profile& profile);

} // namespace clyde::ui
