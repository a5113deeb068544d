#pragma once

#include <QStatusBar>

class QLabel;

namespace clyde::ui {

class EditorTabs;
class Workbench;

/// The run's progress or outcome, the cursor's place and the file's format.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(Workbench& workbench, EditorTabs& tabs);
    void say(const QString& text);

private:
    void addProgress(Workbench& workbench);
    void addPlace(EditorTabs& tabs);

    QLabel* outcome_;
};

} // namespace clyde::ui
