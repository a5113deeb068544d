#include "ui/trace/step_view.h"

#include "ui/style/widgets.h"
#include "ui/trace/local_memory_view.h"
#include "ui/trace/trace_cursor.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

/// Each variable's row, in the order in which the sides name them.
QTreeWidgetItem& rowFor(QTreeWidget& list, const QString& name)
{
    const QList<QTreeWidgetItem*> rows =
        list.findItems(name, Qt::MatchExactly | Qt::MatchCaseSensitive);
    return rows.isEmpty() ? *new QTreeWidgetItem(&list, {name}) : *rows[0];
}

void addValues(QTreeWidget& list, int column, const TraceCursor::Side& side, std::size_t frameStep)
{
    const std::vector<TracedValue> assigned = side.trace->assignedBy(side.step);
    QFont bold = codeFont();
    bold.setBold(true);
    for (const TracedValue& value : side.trace->variablesAt(side.step, frameStep)) {
        QTreeWidgetItem& row = rowFor(list, toQt(value.name));
        row.setText(column, toQt(value.text));
        row.setToolTip(column, plainToolTip(row.text(column)));
        if (std::ranges::any_of(assigned, [&](const TracedValue& each) {
                return each.name.substr(0, each.name.find_first_of(".[")) == value.name;
            })) {
            row.setFont(column, bold);
            row.setForeground(column, colorOf(Tone::Link));
        }
    }
}

} // namespace

QTreeWidget* makeHeadedList(const char* name, const QStringList& headings)
{
    QTreeWidget* list = makeList(name, headings[0]);
    list->setHeaderHidden(false);
    list->setHeaderLabels(headings);
    list->setUniformRowHeights(true);
    list->setFont(codeFont());
    list->header()->setFont(QFont());
    list->header()->setSectionResizeMode(QHeaderView::Stretch);
    if (headings.size() > 1)
        list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    return list;
}

StepView::StepView(TraceCursor& cursor)
    : cursor_(cursor), stack_(makeHeadedList("callStack", {tr("Call stack")})),
      variables_(makeHeadedList("traceVariables", {tr("Variable"), tr("Value")})),
      localMemory_(new LocalMemoryView)
{
    setChildrenCollapsible(false);
    for (QWidget* part : std::initializer_list<QWidget*>{stack_, variables_, localMemory_})
        addWidget(part);
    setSizes({200, 380, 420});
    connect(&cursor, &TraceCursor::moved, this, &StepView::showStep);
    connect(stack_, &QTreeWidget::currentItemChanged, this, &StepView::showVariables);
}

void StepView::showStep()
{
    const Trace& trace = *cursor_.trace();
    const QSignalBlocker quiet(stack_);
    stack_->clear();
    for (const Trace::Frame& frame : trace.stackAt(cursor_.step())) {
        auto* row = new QTreeWidgetItem(
            stack_, {QString("%1:%2").arg(toQt(frame.function)).arg(frame.where.line)});
        row->setToolTip(0, plainToolTip(toQt(frame.function) + ", " + placeText(frame.where)));
    }
    stack_->setCurrentItem(stack_->topLevelItem(0));
    if (trace.fails(cursor_.step()))
        stack_->topLevelItem(0)->setIcon(0, iconFor(Symbol::Error));
    showVariables();
    localMemory_->showArrays(trace.localMemoryAt(cursor_.step()));
}

void StepView::showVariables()
{
    const int place = variables_->verticalScrollBar()->value();
    const auto level = static_cast<std::size_t>(stack_->currentIndex().row());
    variables_->clear();
    if (cursor_.trace() == nullptr || stack_->currentItem() == nullptr)
        return;
    const Trace::Frame own = cursor_.trace()->stackAt(cursor_.step()).at(level);
    if (!stack_->signalsBlocked())
        cursor_.showLine(own.where);
    QStringList headings{tr("Variable")};
    for (const TraceCursor::Side& side : cursor_.sides()) {
        const std::vector<Trace::Frame> frames = side.trace->stackAt(side.step);
        const auto frame = std::ranges::find(frames, own.function, &Trace::Frame::function);
        if (frame != frames.end() && frame->step)
            addValues(*variables_, static_cast<int>(headings.size()), side, frame->step.value());
        headings << workItemOf(*side.trace);
    }
    variables_->setColumnCount(static_cast<int>(headings.size()));
    variables_->setHeaderLabels(headings);
    for (QTreeWidgetItemIterator row(variables_); *row != nullptr; ++row)
        if (!(*row)->text(1).isEmpty() && !(*row)->text(2).isEmpty() &&
            (*row)->text(1) != (*row)->text(2))
            (*row)->setText(2, "≠ " + (*row)->text(2));
    variables_->doItemsLayout();
    variables_->verticalScrollBar()->setValue(place);
}

} // namespace clyde::ui
