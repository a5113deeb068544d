#include "ui/trace/trace_panel.h"

#include "model/text.h"
#include "ui/style/theme.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSlider>
#include <QSpinBox>
#include <QSplitter>
#include <QToolButton>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

QTreeWidget* makeList(const char* name, const QStringList& headings)
{
    auto* list = new QTreeWidget;
    list->setObjectName(name);
    list->setAccessibleName(headings[0]);
    list->setHeaderLabels(headings);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    return list;
}

QLineEdit* makeItemField(const char* name, const QString& title, const QString& placeholder)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(title);
    field->setToolTip(title);
    field->setPlaceholderText(placeholder);
    field->setMaximumWidth(90);
    field->setValidator(new QRegularExpressionValidator(
        QRegularExpression(R"(\d{0,18}(, ?\d{0,18}){0,2})"), field));
    return field;
}

Size3 itemIn(const QLineEdit& field)
{
    const auto part = [&](int axis) -> std::uint64_t {
        return field.text().section(',', axis, axis).toULongLong();
    };
    return {part(0), part(1), part(2)};
}

QString placeText(const Location& where)
{
    return QFileInfo(toQt(where.file)).fileName() + ":" + QString::number(where.line);
}

} // namespace

TracePanel::TracePanel(TraceCursor& cursor, QMenu& menu)
    : cursor_(cursor),
      item_(makeItemField("traceItem", tr("The work-item's global id"), tr("item: 0"))),
      otherItem_(
          makeItemField("otherItem", tr("Another work-item, to set beside it"), tr("versus"))),
      slider_(new QSlider(Qt::Horizontal)), turn_(new QSpinBox), message_(makePlainLabel({})),
      writers_(makeList("writers", {tr("Written by"), tr("At")})),
      stack_(makeList("callStack", {tr("Call stack"), tr("At")})),
      variables_(makeList("traceVariables", {tr("Variable"), tr("Value")}))
{
    slider_->setAccessibleName(tr("Step of the trace"));
    turn_->setObjectName("turn");
    turn_->setAccessibleName(tr("Turn of this statement"));
    turn_->setPrefix(tr("turn "));
    turn_->setKeyboardTracking(false);
    message_->setObjectName("traceMessage");
    message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* splitter = new QSplitter;
    for (QWidget* list : {writers_, stack_, variables_})
        splitter->addWidget(list);
    splitter->setSizes({280, 220, 600});
    writers_->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 2);
    layout->setSpacing(3);
    layout->addLayout(makeBar(menu));
    layout->addWidget(splitter, 1);
    layout->addWidget(message_);

    connect(&cursor, &TraceCursor::traceChanged, this, &TracePanel::showTrace);
    connect(&cursor, &TraceCursor::moved, this, &TracePanel::showStep);
    connect(slider_, &QSlider::valueChanged, &cursor, &TraceCursor::goTo);
    connect(turn_, &QSpinBox::valueChanged, this, [this](int turn) {
        cursor_.goTo(
            cursor_.trace()->visitsLike(cursor_.step()).at(static_cast<std::size_t>(turn - 1)));
    });
    connect(stack_, &QTreeWidget::currentItemChanged, this, &TracePanel::showVariables);
    for (const auto signal : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        connect(writers_, signal, this, [this](QTreeWidgetItem* row) {
            if (writerRows_.empty())
                return;
            const auto& [writer, sample] =
                writerRows_.at(static_cast<std::size_t>(writers_->indexOfTopLevelItem(row)));
            follow(writer, sample);
        });
    }
    showTrace();
}

QLayout* TracePanel::makeBar(QMenu& menu)
{
    auto* bar = new QHBoxLayout;
    bar->setSpacing(3);
    const auto ask = [this] { requestTrace(std::nullopt, {}); };
    for (QLineEdit* field : {item_, otherItem_}) {
        bar->addWidget(field);
        connect(field, &QLineEdit::returnPressed, this, ask);
    }
    bar->addWidget(makeButton("trace", tr("Trace"), ask));
    using enum TraceCursor::Move;
    for (const auto& [how, direction, title, label, keys] :
         {std::tuple(ToBreakpoint, -1, "Run back to a breakpoint", "|<", "Ctrl+F6"),
          {Out, -1, "Step back out", "< Out", "Ctrl+Shift+F11"},
          {Over, -1, "Step back over", "< Over", "Ctrl+F10"},
          {Into, -1, "Step back into", "< Into", "Ctrl+F11"},
          {Into, 1, "Step into", "Into >", "F11"},
          {Over, 1, "Step over", "Over >", "F10"},
          {Out, 1, "Step out", "Out >", "Shift+F11"},
          {ToBreakpoint, 1, "Run to a breakpoint", ">|", "F6"}}) {
        QAction* action = menu.addAction(
            tr(title), QKeySequence(keys), this,
            [this, how = how, direction = direction] { cursor_.move(how, direction); });
        action->setIconText(tr(label));
        action->setToolTip(tr(title) + " (" + keys + ")");
        connect(&cursor_, &TraceCursor::traceChanged, action,
                [this, action] { action->setEnabled(cursor_.trace() != nullptr); });
        action->setEnabled(false);
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAccessibleName(tr(title));
        bar->addWidget(button);
    }
    bar->addWidget(slider_, 1);
    bar->addWidget(turn_);
    return bar;
}

void TracePanel::setItem(const Size3& item)
{
    item_->setText(toQt(sizeText(item, item[2] != 0 ? 3 : (item[1] != 0 ? 2 : 1))));
    otherItem_->clear();
}

void TracePanel::follow(const Finding& finding, const Sample& sample)
{
    setItem(sample.globalId);
    emit asked({.step = finding.step, .trace = traceOfSample(finding, sample)});
}

void TracePanel::requestTrace(std::optional<unsigned> step, const Location& around)
{
    TraceQuestion question{{itemIn(*item_)},
                           around.line > 0 ? std::optional(around) : std::nullopt};
    if (!otherItem_->text().isEmpty())
        question.items.push_back(itemIn(*otherItem_));
    emit asked({.step = step, .trace = question});
}

void TracePanel::showWriters(const SharedReport& report)
{
    if (!report->answers.writers)
        return;
    writers_->clear();
    writerRows_.clear();
    for (const Finding& writer : *report->answers.writers) {
        for (const Sample& sample : writer.samples) {
            writerRows_.emplace_back(writer, sample);
            new QTreeWidgetItem(
                writers_,
                {tr("work-item %1").arg(toQt(idText(sample.globalId, writer.dimensions))),
                 placeText(writer.where) +
                     (report->steps.size() > 1 ? tr(", step %1").arg(*writer.step + 1) : "") +
                     (writer.count > writer.samples.size()
                          ? tr(" (%1 writes in all)").arg(writer.count)
                          : "")});
        }
    }
    if (writerRows_.empty())
        new QTreeWidgetItem(writers_, {tr("Nothing wrote it")});
    writers_->show();
}

void TracePanel::showTrace()
{
    const Trace* trace = cursor_.trace();
    const QSignalBlocker blocker(slider_);
    slider_->setMaximum(trace != nullptr ? static_cast<int>(trace->size()) - 1 : 0);
    slider_->setEnabled(trace != nullptr);
    turn_->setEnabled(trace != nullptr);
    stack_->clear();
    variables_->clear();
    setTone(*message_, trace == nullptr ? Tone::Dim : Tone::Warning);
    if (trace == nullptr)
        return message_->setText(tr("Give a work-item's id, double-click one under Work-items, or "
                                    "choose \"Debug this\" on a finding."));
    QStringList headings{tr("Variable")};
    for (const Trace* shown : {trace, cursor_.other()})
        if (shown != nullptr)
            headings << tr("Work-item %1")
                            .arg(toQt(idText(shown->origin().item, shown->origin().dimensions)));
    variables_->setColumnCount(static_cast<int>(headings.size()));
    variables_->setHeaderLabels(headings);
    message_->setText(
        toQt(trim((cursor_.other() != nullptr ? trace->partingText(*cursor_.other()) + " " : "") +
                  trace->limitText())) +
        (trace->limitText().empty() ? "" : tr(" Debug > Trace to this line moves it.")));
    parting_ =
        cursor_.other() != nullptr ? trace->partingFrom(*cursor_.other()).value_or(SIZE_MAX) : 0;
}

void TracePanel::showStep()
{
    const Trace& trace = *cursor_.trace();
    const std::vector<std::uint32_t>& visits = trace.visitsLike(cursor_.step());
    const std::array blockers{QSignalBlocker(slider_), QSignalBlocker(turn_),
                              QSignalBlocker(stack_)};
    slider_->setValue(static_cast<int>(cursor_.step()));
    turn_->setRange(1, static_cast<int>(visits.size()));
    turn_->setSuffix(tr(" of %1").arg(visits.size()));
    turn_->setValue(
        static_cast<int>(std::ranges::lower_bound(visits, cursor_.step()) - visits.begin()) + 1);
    stack_->clear();
    for (const Trace::Frame& frame : trace.stackAt(cursor_.step()))
        new QTreeWidgetItem(stack_, {toQt(frame.function), placeText(frame.where)});
    stack_->setCurrentItem(stack_->topLevelItem(0));
    if (trace.fails(cursor_.step()))
        stack_->topLevelItem(0)->setIcon(0, iconFor(Symbol::Error));
    showVariables();
}

void TracePanel::showVariables()
{
    variables_->clear();
    const int level = stack_->indexOfTopLevelItem(stack_->currentItem());
    if (cursor_.trace() == nullptr || level < 0)
        return;
    const std::size_t step = cursor_.step();
    const Trace::Frame frame = cursor_.trace()->stackAt(step).at(static_cast<std::size_t>(level));
    if (!stack_->signalsBlocked())
        cursor_.showLine(frame.where);
    if (!frame.step)
        return;
    // Until the paths part, the two are at the same statement.
    const std::vector<TracedValue> others = step < parting_
                                                ? cursor_.other()->variablesAt(step, *frame.step)
                                                : std::vector<TracedValue>();
    const std::vector<TracedValue> assigned = cursor_.trace()->assignedBy(step);
    for (const TracedValue& value : cursor_.trace()->variablesAt(step, *frame.step)) {
        const auto other = std::ranges::find(others, value.name, &TracedValue::name);
        auto* row = new QTreeWidgetItem(variables_,
                                        {toQt(value.name), toQt(value.text),
                                         other != others.end() ? toQt(other->text) : QString()});
        row->setToolTip(1, plainToolTip(row->text(1)));
        if (std::ranges::any_of(assigned, [&](const TracedValue& each) {
                return each.name.substr(0, each.name.find_first_of(".[")) == value.name;
            }))
            row->setForeground(1, palette().link());
        if (other != others.end() && other->text != value.text)
            row->setForeground(2, colorOf(Tone::Warning));
    }
}

} // namespace clyde::ui
