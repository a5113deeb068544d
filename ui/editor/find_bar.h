#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace clyde::ui {

class EditorTabs;

/// Finds and replaces in the current editor. Escape closes it.
class FindBar : public QWidget {
    Q_OBJECT

public:
    explicit FindBar(EditorTabs& tabs);

    void open(bool replaces);
    /// A `direction` of -1 goes back, and 0 stays on a match at the cursor.
    void findNext(int direction);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// The first match from `start` towards `end`, which becomes Scintilla's target.
    std::optional<std::pair<long, long>> search(long start, long end) const;
    long replaceTarget() const;
    void replaceOne();
    void replaceAll();
    void markMatches();

    EditorTabs& tabs_;
    QLineEdit* wanted_;
    QLineEdit* replacement_;
    QCheckBox* matchesCase_;
    QCheckBox* wholeWords_;
    QCheckBox* isPattern_;
    QLabel* count_;
    QList<QWidget*> replaceRow_;
};

} // namespace clyde::ui
