#pragma once

#include <QStringList>

class QWidget;

namespace clyde::ui {

/// The visible parts of `window` whose text is cut off, or that scroll sideways.
QStringList clippedParts(const QWidget& window);

} // namespace clyde::ui
