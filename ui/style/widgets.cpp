#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QHelpEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QPlainTextEdit>
#include <QStyledItemDelegate>
#include <QTimer>
#include <QToolTip>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

class WrappingDelegate final : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeView& tree) : QStyledItemDelegate(&tree), tree_(tree) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem narrow = option;
        initStyleOption(&narrow, index);
        const QSize oneLine = QStyledItemDelegate::sizeHint(option, index);
        int taken = narrow.icon.isNull() ? 8 : 32;
        for (QModelIndex row = tree_.rootIsDecorated() ? index : index.parent();
             row.isValid() && index.column() == 0; row = row.parent())
            taken += tree_.indentation();
        const int room = tree_.columnWidth(index.column()) - taken;
        if (narrow.fontMetrics.size(0, narrow.text).width() <= room ||
            tree_.isFirstColumnSpanned(index.row(), index.parent()) ||
            tree_.header()->sectionResizeMode(index.column()) == QHeaderView::ResizeToContents)
            return oneLine;
        return {
            oneLine.width(),
            std::max(oneLine.height(),
                     narrow.fontMetrics.boundingRect(0, 0, room, 0, Qt::TextWordWrap, narrow.text)
                             .height() +
                         6)};
    }

private:
    const QTreeView& tree_;
};

} // namespace

QString placeText(const Location& where)
{
    return QFileInfo(toQt(where.file)).fileName() + ":" + QString::number(where.line);
}

QLabel* makePlainLabel(const QString& text, QWidget* parent)
{
    auto* label = new QLabel(parent);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text
                          : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QLabel* makeParagraph(const char* name, Tone tone, const QString& text)
{
    QLabel* label = makePlainLabel(text);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path in it must not widen the panel.
    label->setMinimumWidth(1);
    setTone(*label, tone);
    return label;
}

QLabel* makeHint(const QString& text)
{
    QLabel* hint = makeParagraph("hint", Tone::Dim, text);
    hint->setAlignment(Qt::AlignCenter);
    hint->setMargin(panelMargin);
    return hint;
}

ElidedLabel::ElidedLabel(const char* name)
{
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).drawText(
        contentsRect(), static_cast<int>(alignment()),
        fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

bool ElidedLabel::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip ||
        fontMetrics().horizontalAdvance(text()) <= contentsRect().width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
    return true;
}

QLineEdit* makeField(const char* name, const QString& title, const QString& placeholder)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(title);
    field->setPlaceholderText(placeholder);
    field->setFont(codeFont());
    return field;
}

QLineEdit* makeSearchField(const char* name, const QString& title)
{
    QLineEdit* field = makeField(name, title, title);
    field->setFont(QFont());
    return field;
}

QComboBox* makeChooser(const char* name, const QString& title, int characters)
{
    auto* chooser = new QComboBox;
    chooser->setObjectName(name);
    chooser->setAccessibleName(title);
    chooser->setToolTip(title);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser->setIconSize({0, 0});
    chooser->setMinimumContentsLength(characters);
    chooser->setMaxVisibleItems(25);
    return chooser;
}

void setChoices(QComboBox& chooser, const QStringList& titles, int current)
{
    QStringList old;
    for (int index = 0; index < chooser.count(); ++index)
        old << chooser.itemText(index);
    if (old != titles) {
        chooser.clear();
        chooser.addItems(titles);
        chooser.view()->setMinimumWidth(chooser.view()->sizeHintForColumn(0) + 24);
    }
    chooser.setCurrentIndex(current);
}

QTreeWidget* makeList(const char* name, const QString& title)
{
    auto* list = new QTreeWidget;
    list->setObjectName(name);
    list->setAccessibleName(title);
    list->setHeaderHidden(true);
    list->setFrameShape(QFrame::NoFrame);
    list->setRootIsDecorated(false);
    list->setIndentation(14);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setMinimumSize(60, 40);
    return list;
}

void onRowChosen(QTreeWidget& list, const std::function<void(QTreeWidgetItem&)>& action)
{
    // Queued, since the action may well refill the list.
    const auto choose = [&list, action](const QModelIndex& index) {
        QTimer::singleShot(0, &list, [&list, action, row = QPersistentModelIndex(index)] {
            if (QTreeWidgetItem* item = list.itemFromIndex(row))
                action(*item);
        });
    };
    QObject::connect(&list, &QTreeView::clicked, &list, choose);
    QObject::connect(&list, &QTreeView::activated, &list, choose);
}

void wrapRows(QTreeView& tree)
{
    tree.setWordWrap(true);
    tree.setItemDelegate(new WrappingDelegate(tree));
    tree.setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    tree.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* relayout = new QTimer(&tree);
    relayout->setSingleShot(true);
    QObject::connect(relayout, &QTimer::timeout, &tree, &QTreeView::doItemsLayout);
    QObject::connect(tree.header(), &QHeaderView::sectionResized, relayout,
                     [relayout] { relayout->start(50); });
}

QPlainTextEdit* makeTextPage(const char* name, const QString& title, const QString& placeholder)
{
    auto* page = new QPlainTextEdit;
    page->setObjectName(name);
    page->setAccessibleName(title);
    page->setReadOnly(true);
    page->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    page->setFont(codeFont());
    page->setFrameShape(QFrame::NoFrame);
    page->setMinimumSize(60, 40);
    page->setPlaceholderText(placeholder);
    return page;
}

QToolButton* makeIconButton(const char* name, Symbol symbol, const QString& title,
                            const std::function<void()>& action)
{
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setIcon(iconFor(symbol));
    button->setText(title);
    button->setToolTip(title);
    button->setAccessibleName(title);
    button->setAutoRaise(true);
    if (action)
        QObject::connect(button, &QToolButton::clicked, button, action);
    return button;
}

QToolButton* makeToolButton(const char* name, Symbol symbol, const QString& text,
                            const QString& title, const std::function<void()>& action)
{
    QToolButton* button = makeIconButton(name, symbol, title, action);
    button->setText(text);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(false);
    return button;
}

QToolButton* makeMenuButton(const char* name, Symbol symbol, const QString& title)
{
    QToolButton* button = makeIconButton(name, symbol, title);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    return button;
}

QBoxLayout* makeRow(std::initializer_list<QWidget*> controls, int stretching)
{
    auto* row = new QHBoxLayout;
    row->setContentsMargins(0, 0, 0, 0);
    for (QWidget* control : controls)
        row->addWidget(control, row->count() == stretching ? 1 : 0);
    return row;
}

QBoxLayout* makeColumn(QWidget& owner, int margin)
{
    auto* column = new QVBoxLayout(&owner);
    column->setContentsMargins(margin, margin, margin, margin);
    if (margin == 0)
        column->setSpacing(0);
    return column;
}

void showProblem(QWidget* parent, const QString& title, const std::string& message)
{
    auto* box =
        new QMessageBox(QMessageBox::Warning, title, toQt(message), QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

bool askToSave(QWidget* parent, const std::string& path, const std::function<bool()>& save)
{
    QMessageBox box(QMessageBox::Question, QObject::tr("Unsaved changes"),
                    QObject::tr("Save the changes to %1?").arg(QFileInfo(toQt(path)).fileName()),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

} // namespace clyde::ui
