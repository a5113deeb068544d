#pragma once

class QMenu;

namespace clyde::ui {

class EditorArea;

/// The commands on the active editor's text, and those that change how it is shown.
void addEditCommands(QMenu& edit, EditorArea& area);
void addEditorViewCommands(QMenu& view, EditorArea& area);

/// Shows what the name at the cursor is. False if the editor has no focus, or nothing is known.
bool describeAtCursor(EditorArea& area);

} // namespace clyde::ui
