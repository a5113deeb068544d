#pragma once

#include <QList>

class QAction;
class QSettings;
class QWidget;

namespace clyde::ui {

class EditorTabs;

/// Each change takes effect at once. `themes` and `switches` are the menus' own actions.
void showPreferences(QWidget& window, EditorTabs& tabs, const QList<QAction*>& themes,
                     const QList<QAction*>& switches);

void restoreEditorLook(EditorTabs& tabs, const QSettings& settings);
void saveEditorLook(const EditorTabs& tabs, QSettings& settings);

} // namespace clyde::ui
