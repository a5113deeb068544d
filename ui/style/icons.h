#pragma once

class QIcon;

namespace clyde::ui {

enum class Symbol { Run, Stop, Error, Warning, Passed, Note, Open, Save, Application };

/// Drawn at the size and in the theme that it is shown in, so it is sharp at any scale.
QIcon iconFor(Symbol symbol);

} // namespace clyde::ui
