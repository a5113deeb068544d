#pragma once

class QIcon;

namespace clyde::ui {

enum class Symbol {
#define CLYDE_SYMBOL(name, file, tone) name,
#include "ui/style/symbols.def"
};

/// Drawn at the size and in the theme that it is shown in, so it is sharp at any scale.
QIcon iconFor(Symbol symbol);
QIcon applicationIcon();

} // namespace clyde::ui
