#pragma once

#include <QTableView>

namespace clyde::ui {

class ArgumentModel;
class LaunchDocument;

/// The look of the launch panel's tables.
void styleBindingTable(QTableView& table, int valueColumn);

/// Takes a file that is dropped on a buffer's row.
class ArgumentTable : public QTableView {
    Q_OBJECT
public:
    explicit ArgumentTable(LaunchDocument& document);

    const ArgumentModel& arguments() const { return *model_; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

    bool focusNextPrevChild(bool isNext) override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;

private:
    void offerForms(int row);
    void setValue(int row, const QString& spec);

    LaunchDocument& document_;
    ArgumentModel* model_;
};

} // namespace clyde::ui
