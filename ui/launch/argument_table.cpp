#include "ui/launch/argument_table.h"

#include "ui/launch/argument_model.h"
#include "ui/launch/launch_document.h"
#include "ui/style/theme.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QStyledItemDelegate>

namespace clyde::ui {
namespace {

QString droppedFile(const QDropEvent& event)
{
    const QList<QUrl> urls = event.mimeData()->urls();
    return urls.size() == 1 ? urls[0].toLocalFile() : QString();
}

/// A new plan can arrive while the user types, and must not replace what they have typed.
class KeepTypingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void setEditorData(QWidget* editor, const QModelIndex& index) const override
    {
        const auto* field = qobject_cast<QLineEdit*>(editor);
        if (field == nullptr || !field->isModified())
            QStyledItemDelegate::setEditorData(editor, index);
    }
};

} // namespace

void styleBindingTable(QTableView& table)
{
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 8);
    table.horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table.horizontalHeader()->setMaximumSectionSize(110);
    table.horizontalHeader()->setStretchLastSection(true);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.horizontalHeader()->setHighlightSections(false);
    table.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.setWordWrap(false);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setEditTriggers(QAbstractItemView::AllEditTriggers);
    table.setItemDelegate(new KeepTypingDelegate(&table));
}

ArgumentTable::ArgumentTable(LaunchDocument& document)
    : document_(document), model_(new ArgumentModel(document, this))
{
    setObjectName("arguments");
    setAccessibleName(tr("Arguments"));
    QTableView::setModel(model_);
    styleBindingTable(*this);
    setAcceptDrops(true);
}

void ArgumentTable::setValue(int row, const QString& spec)
{
    // An open editor would write its old text over the new.
    setCurrentIndex(model_->index(row, ArgumentModel::Name));
    model_->setData(model_->index(row, ArgumentModel::Value), spec, Qt::EditRole);
}

void ArgumentTable::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!droppedFile(*event).isEmpty());
}

void ArgumentTable::dragMoveEvent(QDragMoveEvent* event)
{
    event->setAccepted(model_->takesBuffer(rowAt(event->position().toPoint().y())));
}

void ArgumentTable::dropEvent(QDropEvent* event)
{
    const int row = rowAt(event->position().toPoint().y());
    if (!model_->takesBuffer(row) || droppedFile(*event).isEmpty())
        return;
    setValue(row, "@" + droppedFile(*event));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void ArgumentTable::contextMenuEvent(QContextMenuEvent* event)
{
    const int row = rowAt(event->pos().y());
    if (row < 0)
        return;
    QMenu menu;
    if (model_->takesBuffer(row)) {
        menu.addAction(tr("Read from a file…"), [&] {
            const QString file = QFileDialog::getOpenFileName(
                this, tr("Data file"), {},
                tr("Data (*.npy *.csv *.tsv *.png *.bin *.raw);;All files (*)"));
            if (!file.isEmpty())
                setValue(row, "@" + file);
        });
        menu.addAction(tr("Share with other steps"), [&] { model_->share(row); });
        for (const Binding& buffer : document_.launch().buffers)
            menu.addAction(tr("Use %1").arg(toQt(buffer.name).replace("&", "&&")),
                           [this, row, name = toQt(buffer.name)] { setValue(row, name); });
    }
    menu.addAction(tr("Go back to the guess"), [&] { setValue(row, {}); });
    menu.exec(event->globalPos());
}

} // namespace clyde::ui
