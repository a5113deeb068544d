#pragma once

class QMenuBar;
class QWidget;

// Ways to find what the window can do. They read its menus, so no command can be left out.
namespace clyde::ui {

void showCommandPalette(QMenuBar& menus);
/// Every command that has a key.
QWidget* makeKeysPage(QMenuBar& menus);
void showAbout(QWidget& window);

} // namespace clyde::ui
