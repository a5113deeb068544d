#include "ui/launch/argument_table.h"

#include "model/text.h"
#include "ui/launch/argument_forms.h"
#include "ui/launch/argument_model.h"
#include "ui/launch/controls_form.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QDropEvent>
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

void styleBindingTable(QTableView& table, int valueColumn)
{
    table.setFont(codeFont());
    table.horizontalHeader()->setFont(QFont());
    table.setMinimumSize(60, 40);
    table.setShowGrid(false);
    table.verticalHeader()->hide();
    table.verticalHeader()->setMinimumSectionSize(1);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 7);
    table.horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table.horizontalHeader()->setSectionResizeMode(valueColumn, QHeaderView::Stretch);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.horizontalHeader()->setHighlightSections(false);
    table.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.setWordWrap(false);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setEditTriggers(QAbstractItemView::CurrentChanged | QAbstractItemView::EditKeyPressed |
                          QAbstractItemView::AnyKeyPressed);
    table.setItemDelegate(new KeepTypingDelegate(&table));
    // Qt would first wait to see whether a click on the current cell becomes a double one.
    QObject::connect(&table, &QTableView::clicked, &table, [&table](const QModelIndex& index) {
        if ((index.flags() & Qt::ItemIsEditable) != 0 && QApplication::focusWidget() == &table)
            table.edit(index);
    });
}

ArgumentTable::ArgumentTable(LaunchDocument& document)
    : document_(document), model_(new ArgumentModel(document, this))
{
    setObjectName("arguments");
    setAccessibleName(tr("Arguments"));
    QTableView::setModel(model_);
    styleBindingTable(*this, ArgumentModel::Value);
    horizontalHeader()->hide();
    horizontalHeader()->setMinimumSectionSize(20);
    setAcceptDrops(true);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == ArgumentModel::Forms)
            offerForms(index.row());
    });
    addAction(tr("Forms"), Qt::ALT | Qt::Key_Down, this, [this] {
        offerForms(currentIndex().row());
    })->setShortcutContext(Qt::WidgetWithChildrenShortcut);
}

/// Tab goes from value to value, and then out of the table.
bool ArgumentTable::focusNextPrevChild(bool isNext)
{
    const int row = currentIndex().row() + (isNext ? 1 : -1);
    if (row < 0 || row >= model_->rowCount())
        return QWidget::focusNextPrevChild(isNext); // NOLINT(bugprone-parent-virtual-call)
    setCurrentIndex(model_->index(row, ArgumentModel::Value));
    return true;
}

QModelIndex ArgumentTable::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    const CursorAction byRow =
        action == MoveNext ? MoveDown : (action == MovePrevious ? MoveUp : action);
    return QTableView::moveCursor(byRow, modifiers).siblingAtColumn(ArgumentModel::Value);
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
    offerForms(event->reason() == QContextMenuEvent::Keyboard ? currentIndex().row()
                                                              : rowAt(event->pos().y()));
}

void ArgumentTable::offerForms(int row)
{
    if (row < 0)
        return;
    const QModelIndex value = model_->index(row, ArgumentModel::Value);
    setCurrentIndex(value.siblingAtColumn(ArgumentModel::Name));
    auto* menu = new QMenu(this);
    menu->setObjectName("argumentForms");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(model_, &QAbstractItemModel::modelAboutToBeReset, menu, &QWidget::close);
    const auto offer = [&](const QString& title, const QString& spec) {
        menu->addAction(QString(title).replace("&", "&&"), this, [this, value, spec] {
            setValue(value.row(), spec);
            setCurrentIndex(value);
        });
    };
    if (model_->takesBuffer(row))
        menu->addAction(iconFor(Symbol::Open),
                        tr("From a file…\tNumPy, a picture, CSV or raw bytes"), this, [this, row] {
                            if (const QString file = askForDataFile(*this, document_);
                                !file.isEmpty() && row < model_->rowCount())
                                setValue(row, "@" + file);
                        });
    if (const Parameter* parameter = model_->parameterIn(row))
        for (const ArgumentForm& form :
             formsOf(*parameter, value.data(Qt::EditRole).toString().toStdString()))
            offer(toQt(excerpt(form.spec)) + "\t" + tr(form.meaning), toQt(form.spec));
    menu->addSeparator();
    if (model_->takesBuffer(row)) {
        for (const Binding& buffer : document_.launch().buffers)
            offer(tr("Use %1").arg(toQt(buffer.name)), toQt(buffer.name));
        menu->addAction(tr("Share with other steps"), this, [this, row] { model_->share(row); });
    }
    if (const Parameter* parameter = model_->parameterIn(row))
        offerControls(*menu, document_, parameter->name, tr("Give %1 a %2"));
    offer(tr("Go back to the guess"), {});
    menu->popup(viewport()->mapToGlobal(visualRect(value).bottomLeft()));
}

} // namespace clyde::ui
