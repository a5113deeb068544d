#pragma once

#include "model/signature.h"

#include <QString>

class QWidget;

namespace clyde::ui {

class LaunchDocument;

/// One way to write an argument, as an example that fits its parameter.
struct ArgumentForm {
    std::string spec;
    const char* meaning;
};

/// A buffer keeps the size that it has in `current`.
std::vector<ArgumentForm> formsOf(const Parameter& parameter, const std::string& current);

/// Empty if the user cancels.
QString askForDataFile(QWidget& parent, const LaunchDocument& document);

} // namespace clyde::ui
