#include "ui/trace/trace_panel.h"

#include "model/text.h"
#include "ui/style/widgets.h"
#include "ui/trace/step_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

QLineEdit* makeItemField(const char* name, const QString& title, const QString& placeholder)
{
    QLineEdit* field = makeField(name, title, placeholder);
    field->setToolTip(title);
    field->setFixedWidth(field->fontMetrics().horizontalAdvance("000, 000") + 16);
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

QString itemText(const Size3& item)
{
    return toQt(sizeText(item, item[2] != 0 ? 3 : (item[1] != 0 ? 2 : 1)));
}

} // namespace

TracePanel::TracePanel(TraceCursor& cursor)
    : cursor_(cursor),
      item_(makeItemField(
          "traceItem", tr("The work-item's global id. Enter goes to it, at the same place"), "0")),
      otherItem_(
          makeItemField("otherItem", tr("Another work-item, to set beside it"), tr("versus"))),
      side_(makeChooser("traceSide", tr("The work-item that steps"), 8)),
      slider_(new QSlider(Qt::Horizontal)), turn_(new QSpinBox),
      message_(makeParagraph("traceMessage", Tone::Warning)),
      hint_(makeHint(
          tr("Press F6 to step through a work-item, or choose one from a finding or a pixel."))),
      writers_(makeHeadedList("writers", {tr("Written by")})), step_(new StepView(cursor))
{
    slider_->setAccessibleName(tr("Step of the trace"));
    slider_->setMinimumWidth(30);
    side_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    turn_->setObjectName("turn");
    turn_->setAccessibleName(tr("Turn of this statement"));
    turn_->setPrefix(tr("turn "));
    turn_->setKeyboardTracking(false);
    writers_->setMaximumWidth(220);
    writers_->hide();
    QBoxLayout* column = makeColumn(*this);
    column->addLayout(makeBar());
    QBoxLayout* lists = makeRow({writers_, step_, hint_}, 1);
    lists->setStretch(2, 1);
    column->addLayout(lists, 1);
    column->addWidget(message_);

    connect(&cursor, &TraceCursor::traceChanged, this, &TracePanel::showTrace);
    connect(&cursor, &TraceCursor::moved, this, &TracePanel::showStep);
    connect(slider_, &QSlider::valueChanged, &cursor, &TraceCursor::goTo);
    connect(side_, &QComboBox::activated, &cursor, &TraceCursor::activate);
    connect(item_, &QLineEdit::returnPressed, this, &TracePanel::switchItem);
    connect(otherItem_, &QLineEdit::returnPressed, this,
            [this] { requestTrace(std::nullopt, {}); });
    connect(turn_, &QSpinBox::valueChanged, this, [this](int turn) {
        cursor_.goTo(
            cursor_.trace()->visitsLike(cursor_.step()).at(static_cast<std::size_t>(turn - 1)));
    });
    onRowChosen(*writers_, [this](QTreeWidgetItem& row) {
        if (const auto index = static_cast<std::size_t>(writers_->indexOfTopLevelItem(&row));
            index < writerRows_.size()) {
            follow(writerRows_[index].first, writerRows_[index].second);
            writers_->show();
        }
    });
    showTrace();
}

QAction* TracePanel::addCommand(const char* name, const QString& title, const char* keys,
                                const std::function<void()>& command)
{
    auto* action = commands_.emplace_back(new QAction(title, this));
    action->setObjectName(name);
    action->setShortcut(QKeySequence(keys));
    action->setToolTip(action->iconText() + " (" + keys + ")");
    connect(action, &QAction::triggered, this, command);
    return action;
}

QLayout* TracePanel::makeBar()
{
    using enum TraceCursor::Move;
    QBoxLayout* bar = makeRow({new QLabel(tr("Work-item ")), item_, otherItem_, side_});
    bar->setSpacing(2);
    const auto addButton = [&](QAction* action, Symbol symbol, int place) {
        action->setIcon(iconFor(symbol));
        QToolButton* button = makeIconButton("", symbol, action->iconText());
        button->setDefaultAction(action);
        bar->insertWidget(place, button);
    };
    const int middle = bar->count();
    for (const auto& [how, direction, title, symbol, keys] :
         {std::tuple(ToBreakpoint, 1, "&Start, or continue to a breakpoint", Symbol::Continue,
                     "F6"),
          {Over, 1, "Step &over", Symbol::StepOver, "F10"},
          {Into, 1, "Step &into", Symbol::StepInto, "F11"},
          {Out, 1, "Step o&ut", Symbol::StepOut, "Shift+F11"},
          {Out, -1, "Step back out", Symbol::StepBackOut, "Ctrl+Shift+F11"},
          {Into, -1, "Step back into", Symbol::StepBackInto, "Ctrl+F11"},
          {Over, -1, "Step back over", Symbol::StepBackOver, "Ctrl+F10"},
          {ToBreakpoint, -1, "Continue back to a breakpoint", Symbol::ContinueBack, "Ctrl+F6"}}) {
        const auto step = [this, how = how, direction = direction] {
            if (cursor_.trace() != nullptr)
                return cursor_.move(how, direction);
            requestTrace(std::nullopt, {});
            cursor_.expect(how == ToBreakpoint ? TraceCursor::Opening::AtBreakpoint
                                               : TraceCursor::Opening::AsAsked);
        };
        // Mirrored: the further from the middle, the longer the stride.
        const int forwards = static_cast<int>(std::min<qsizetype>(commands_.size(), 4));
        addButton(addCommand("step", tr(title), keys, step), symbol,
                  direction > 0 ? bar->count() - forwards : middle);
    }
    commands_ << nullptr;
    for (const auto& [title, keys, by] :
         {std::tuple("&Next work-item", "Alt+Right", 1), {"P&revious work-item", "Alt+Left", -1}}) {
        addCommand("switchItem", tr(title), keys, [this, by = by] {
            Size3 item = itemIn(*item_);
            item[0] = by < 0 ? std::max<std::uint64_t>(item[0], 1) - 1 : item[0] + 1;
            item_->setText(itemText(item));
            switchItem();
        });
    }
    bar->addWidget(slider_, 1);
    bar->addWidget(turn_);
    addButton(addCommand("endTrace", tr("&End debugging"), "Shift+F6",
                         [this] {
                             writers_->hide();
                             cursor_.forget();
                             emit ended();
                         }),
              Symbol::Stop, bar->count());
    return bar;
}

void TracePanel::setItem(const Size3& item)
{
    item_->setText(itemText(item));
    otherItem_->clear();
}

void TracePanel::ask(Questions questions)
{
    writers_->hide();
    for (std::optional<TraceQuestion>* question : {&questions.trace, &questions.partner})
        if (*question)
            (*question)->showsLocalMemory = true;
    cursor_.expect(TraceCursor::Opening::AsAsked);
    emit asked(questions);
}

void TracePanel::follow(const Finding& finding, const Sample& sample)
{
    setItem(sample.globalId);
    ask({.step = finding.step,
         .trace = traceOfSample(finding, sample),
         .partner = traceOfPartner(finding, sample)});
}

void TracePanel::requestTrace(std::optional<unsigned> step, const Location& around)
{
    TraceQuestion question{{itemIn(*item_)},
                           around.line > 0 ? std::optional(around) : std::nullopt};
    if (!otherItem_->text().isEmpty())
        question.items.push_back(itemIn(*otherItem_));
    ask({.step = step, .trace = question});
}

void TracePanel::switchItem()
{
    const Trace* trace = cursor_.trace();
    if (trace == nullptr)
        return requestTrace(std::nullopt, {});
    // Only a trace that starts late needs to be told where.
    requestTrace(trace->origin().step,
                 trace->origin().skipped > 0 ? trace->pointOf(cursor_.step()).where : Location());
    cursor_.expect(TraceCursor::Opening::AtSamePlace);
}

void TracePanel::showWriters(const SharedReport& report)
{
    if (!report->answers.writers)
        return;
    writers_->clear();
    writerRows_.clear();
    std::size_t last = 0;
    for (const Finding& writer : *report->answers.writers) {
        last = writer.samples.empty() ? last : writerRows_.size();
        for (const Sample& sample : writer.samples) {
            writerRows_.emplace_back(writer, sample);
            const QString item = toQt(idText(sample.globalId, writer.dimensions));
            auto* row = new QTreeWidgetItem(writers_,
                                            {tr("%1 on line %2").arg(item).arg(writer.where.line)});
            row->setToolTip(0,
                            plainToolTip(tr("Work-item %1 at %2, %3; %4 there in all")
                                             .arg(item, placeText(writer.where),
                                                  toQt(stepTitle(*report, writer.step.value_or(0))),
                                                  toQt(counted(writer.count, "write")))));
        }
    }
    if (writerRows_.empty()) {
        cursor_.forget();
        new QTreeWidgetItem(writers_,
                            {report->frames
                                 ? tr("Nothing wrote it in frame %1").arg(report->frames->current)
                                 : tr("Nothing wrote it")});
    } else {
        writers_->setCurrentItem(writers_->topLevelItem(static_cast<int>(last)));
        follow(writerRows_[last].first, writerRows_[last].second);
    }
    writers_->setVisible(writerRows_.size() != 1);
}

void TracePanel::showTrace()
{
    const std::vector<TraceCursor::Side>& sides = cursor_.sides();
    const bool hasTrace = !sides.empty();
    for (QAction* command : commands_.mid(3))
        if (command != nullptr)
            command->setEnabled(hasTrace || command->objectName() == "endTrace");
    slider_->setEnabled(hasTrace);
    turn_->setVisible(hasTrace);
    step_->setVisible(hasTrace);
    hint_->setVisible(!hasTrace);
    side_->setVisible(hasTrace && cursor_.isRace());
    otherItem_->setVisible(!hasTrace || !cursor_.isRace());
    QStringList names;
    std::vector<std::string> remarks;
    for (const TraceCursor::Side& side : sides) {
        names << (names.isEmpty() ? tr("Left one steps") : tr("Right one steps"));
        if (!side.trace->limitText().empty())
            remarks = {side.trace->limitText() + " Debug > Trace to this line moves it."};
    }
    if (sides.size() > 1 && !cursor_.isRace())
        remarks.insert(remarks.begin(), sides[0].trace->partingText(*sides[1].trace));
    setChoices(*side_, names, 0);
    message_->setText(toQt(join(remarks, " ")));
    message_->setVisible(!remarks.empty());
}

void TracePanel::showStep()
{
    const Trace& trace = *cursor_.trace();
    const std::vector<std::uint32_t>& visits = trace.visitsLike(cursor_.step());
    const std::array blockers{QSignalBlocker(slider_), QSignalBlocker(turn_)};
    side_->setCurrentIndex(static_cast<int>(cursor_.activeSide()));
    slider_->setMaximum(static_cast<int>(trace.size()) - 1);
    slider_->setValue(static_cast<int>(cursor_.step()));
    turn_->setRange(1, static_cast<int>(visits.size()));
    turn_->setSuffix(tr(" of %1").arg(visits.size()));
    turn_->setValue(
        static_cast<int>(std::ranges::lower_bound(visits, cursor_.step()) - visits.begin()) + 1);
}

} // namespace clyde::ui
