#pragma once

class QMenu;

namespace clyde::ui {

class EditorTabs;
class FindBar;

/// The commands on the current editor's text, and those that change how it is shown.
void addEditorCommands(QMenu& edit, QMenu& view, EditorTabs& tabs, FindBar& findBar);

} // namespace clyde::ui
