#include "ui/buffers/element_table.h"

#include "ui/buffers/element_model.h"
#include "ui/style/widgets.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

namespace clyde::ui {

ElementTable::ElementTable()
    : model_(new ElementModel(this)), view_(new QTableView),
      scrollBar_(new QScrollBar(Qt::Vertical)), controls_(new QWidget)
{
    view_->setObjectName("elements");
    view_->setAccessibleName(tr("Elements"));
    view_->setTabKeyNavigation(false);
    view_->setFrameShape(QFrame::NoFrame);
    view_->setMinimumSize(60, 40);
    view_->setModel(model_);
    view_->setFont(codeFont());
    view_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view_->setSelectionMode(QAbstractItemView::ContiguousSelection);
    view_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    view_->verticalHeader()->setMinimumSectionSize(1);
    view_->verticalHeader()->setDefaultSectionSize(view_->fontMetrics().height() + 4);
    view_->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    // To highlight a section, the header asks whether its whole column is selected.
    view_->horizontalHeader()->setHighlightSections(false);
    scrollBar_->setObjectName("elementScrollBar");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(view_);
    layout->addWidget(scrollBar_);

    auto* hexadecimal = new QCheckBox(tr("Hex"));
    hexadecimal->setObjectName("hexadecimal");
    QLineEdit* index = makeField("goToIndex", tr("Go to index"), tr("Go to index"));
    index->setMaximumWidth(120);
    auto* bar = new QHBoxLayout(controls_);
    bar->setContentsMargins(0, 0, 0, 0);
    bar->addWidget(index);
    bar->addWidget(hexadecimal);
    bar->addStretch();

    auto* copy = new QAction(tr("Copy"), view_);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    view_->addAction(copy);
    QAction* whoWrote = view_->addAction(tr("Who wrote this?"), Qt::Key_Return, this,
                                         [this] { choose(Choice::By::Command); });
    whoWrote->setShortcutContext(Qt::WidgetShortcut);
    whoWrote->setObjectName("whoWrote");
    connect(view_, &QTableView::clicked, this, [this] { choose(Choice::By::Click); });
    connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this] { choose(Choice::By::Key); });
    view_->setContextMenuPolicy(Qt::ActionsContextMenu);

    connect(copy, &QAction::triggered, this, &ElementTable::copySelection);
    connect(hexadecimal, &QCheckBox::toggled, model_, &ElementModel::setHexadecimal);
    connect(index, &QLineEdit::returnPressed, this, [this, index] {
        if (const auto element = model_->parseIndex(index->text()))
            goTo(static_cast<std::int64_t>(std::min<std::uint64_t>(*element, INT64_MAX)));
    });
    connect(scrollBar_, &QScrollBar::valueChanged, this, [this](int value) {
        scrollToElement(value == scrollBar_->maximum()
                            ? model_->elementCount()
                            : static_cast<std::uint64_t>(value) * elementsPerStep_);
    });
    connect(view_->verticalScrollBar(), &QScrollBar::valueChanged, this, &ElementTable::followView);
    connect(view_->verticalScrollBar(), &QScrollBar::rangeChanged, this,
            &ElementTable::fitScrollBar);
}

void ElementTable::choose(Choice::By by)
{
    if (const QModelIndex cell = view_->currentIndex(); cell.isValid()) {
        const std::uint64_t element = model_->first() + static_cast<std::uint64_t>(cell.row());
        emit chosen(
            {element, 1, QString("[%1] = %2").arg(element).arg(cell.data().toString()), by});
    }
}

void ElementTable::showSeries(const Series& series)
{
    model_->setSeries(series);
    const QFontMetrics metrics = view_->fontMetrics();
    const std::uint64_t last = series.array().count() - 1;
    const Shape& shape = series.array().shape;
    view_->verticalHeader()->setFixedWidth(
        metrics.horizontalAdvance(QString::number(last) +
                                  (shape.size() > 1 ? toQt(" " + indexText(shape, last)) : "")) +
        16);
    const bool isWide = std::ranges::any_of(
        series.leaves(), [](const Leaf& leaf) { return infoOf(leaf.scalar).size == 8; });
    wantedWidth_ = metrics.horizontalAdvance('0') * (isWide ? 25 : 16);
    fitColumns();
    fitScrollBar();
}

void ElementTable::resizeEvent(QResizeEvent* /*event*/)
{
    fitColumns();
}

/// Up to eight lanes or fields share the width, at the price of their last digits.
void ElementTable::fitColumns()
{
    const int room =
        width() - scrollBar_->sizeHint().width() - view_->verticalHeader()->maximumWidth();
    const int columns = std::max(model_->columnCount(), 1);
    view_->horizontalHeader()->setDefaultSectionSize(
        columns <= 8 ? std::clamp(room / columns, 30, wantedWidth_) : wantedWidth_);
}

void ElementTable::fitScrollBar()
{
    const QScopedValueRollback guard(isScrolling_, true);
    const QScrollBar& own = *view_->verticalScrollBar();
    const std::uint64_t lastTop = model_->elementCount() -
                                  static_cast<std::uint64_t>(model_->rowCount()) +
                                  static_cast<std::uint64_t>(own.maximum());
    elementsPerStep_ = lastTop / (1U << 30U) + 1;
    scrollBar_->setRange(0, static_cast<int>(lastTop / elementsPerStep_));
    scrollBar_->setPageStep(own.pageStep());
    scrollBar_->setValue(static_cast<int>(
        (model_->first() + static_cast<std::uint64_t>(own.value())) / elementsPerStep_));
}

void ElementTable::followView()
{
    scrollToElement(model_->first() +
                    static_cast<std::uint64_t>(view_->verticalScrollBar()->value()));
}

void ElementTable::scrollToElement(std::uint64_t top)
{
    if (isScrolling_)
        return;
    const QScopedValueRollback guard(isScrolling_, true);
    constexpr std::uint64_t half = ElementModel::windowRows / 2;
    constexpr std::uint64_t margin = 1024;
    const std::uint64_t old = model_->first();
    if (top < old + margin || top > old + 2 * half - margin)
        model_->setFirst(top - std::min(top, half));
    if (model_->first() != old) {
        const auto row =
            static_cast<std::int64_t>(old - model_->first()) + view_->currentIndex().row();
        const bool staysInView =
            view_->currentIndex().isValid() && row >= 0 && row < model_->rowCount();
        view_->selectionModel()->setCurrentIndex(
            staysInView ? model_->index(static_cast<int>(row), view_->currentIndex().column())
                        : QModelIndex(),
            QItemSelectionModel::ClearAndSelect);
        if (!staysInView)
            view_->clearSelection();
    }
    view_->verticalScrollBar()->setValue(
        static_cast<int>(std::min(top - model_->first(), 2 * half)));
    scrollBar_->setValue(static_cast<int>(top / elementsPerStep_));
}

void ElementTable::goTo(std::int64_t element)
{
    if (model_->elementCount() == 0)
        return;
    const std::uint64_t nearest = std::min(
        static_cast<std::uint64_t>(std::max<std::int64_t>(element, 0)), model_->elementCount() - 1);
    scrollToElement(nearest - std::min<std::uint64_t>(nearest, 2));
    view_->setCurrentIndex(model_->index(static_cast<int>(nearest - model_->first()), 0));
    view_->setFocus();
}

void ElementTable::copySelection() const
{
    const QItemSelection selection = view_->selectionModel()->selection();
    if (selection.isEmpty())
        return;
    const QItemSelectionRange& range = selection.front();
    QString text;
    for (int row = range.top(); row <= range.bottom(); ++row)
        for (int column = range.left(); column <= range.right(); ++column)
            text += model_->index(row, column).data().toString() +
                    (column == range.right() ? '\n' : '\t');
    QApplication::clipboard()->setText(text);
}

} // namespace clyde::ui
