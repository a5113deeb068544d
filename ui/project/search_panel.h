#pragma once

#include "ui/project/project.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTreeWidget;

namespace clyde {
struct NameUses;
}

namespace clyde::ui {

class EditorTabs;

/// Finds text in all of the project's files and the open ones, as they are in their editors.
class SearchPanel : public QWidget {
    Q_OBJECT

public:
    struct Hit {
        Location where;
        QString name;
        QString text;
    };

    SearchPanel(const Project& project, const EditorTabs& tabs);
    /// Starts from the editor's selection, if there is one.
    void begin();
    /// Until the next search for text.
    void showUses(const NameUses& uses);

signals:
    void placeChosen(const clyde::Location& where);

private:
    void search();
    void showHits(const std::vector<Hit>& hits);

    const Project& project_;
    const EditorTabs& tabs_;
    QLineEdit* wanted_;
    QCheckBox* matchesCase_;
    QCheckBox* wholeWords_;
    QLabel* count_;
    QTreeWidget* list_;
    std::vector<Hit> hits_;
    bool showsUses_ = false;
    LatestJob job_;
};

} // namespace clyde::ui
