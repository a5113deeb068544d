#pragma once

#include "model/launch.h"

#include <functional>

class QLineEdit;

namespace clyde::ui {

class LaunchDocument;

/// Makes the field show one part of the launch, and change it at each key.
void bindField(QLineEdit& field, LaunchDocument& document,
               const std::function<std::string(const Launch&)>& read,
               const std::function<void(Launch&, const std::string&)>& write);

/// Nothing unless the text is a number above 0. It may have a decimal comma.
std::optional<double> positiveNumberIn(const std::string& text);

} // namespace clyde::ui
