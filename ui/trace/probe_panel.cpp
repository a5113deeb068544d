#include "ui/trace/probe_panel.h"

#include "ui/explorer/range_canvas.h"
#include "ui/profile/profile_charts.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QSpinBox>
#include <QSplitter>
#include <QTableView>
#include <cmath>

namespace clyde::ui {
namespace {

QString valueText(const ProbedValues& values, std::uint64_t item, const QString& ifNeverThere)
{
    if (values.fails(item))
        return ProbePanel::tr("no value");
    return values.has(item) ? toQt(values.textAt(item)) : ifNeverThere;
}

class ProbeModel final : public QAbstractTableModel {
public:
    /// A header keeps some bytes for each row, and counts their pixels in an int.
    static constexpr std::uint64_t mostRows = 1U << 22U;

    ProbeModel(std::shared_ptr<const ProbedValues> values, QObject* parent)
        : QAbstractTableModel(parent), values_(std::move(values))
    {
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(std::min(values_->range.items(), mostRows));
    }
    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 2; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const auto item = static_cast<std::uint64_t>(index.row());
        if (role != Qt::DisplayRole)
            return {};
        return index.column() == 0 ? toQt(values_->idTextOf(item)) : valueText(*values_, item, "");
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
            return {};
        return section == 0 ? tr("Work-item") : toQt(values_->probe.expression);
    }

private:
    std::shared_ptr<const ProbedValues> values_;
};

QSpinBox* makeCounter(const QString& name)
{
    auto* box = new QSpinBox;
    box->setAccessibleName(name);
    box->setPrefix(name + " ");
    box->hide();
    return box;
}

} // namespace

ProbePanel::ProbePanel()
    : expression_(new QLineEdit), place_(makePlainLabel({})), visit_(new QComboBox),
      lane_(makeCounter(tr("lane"))), slice_(makeCounter(tr("slice"))),
      message_(makeParagraph(
          "probeMessage", Tone::Dim,
          tr("Select a variable or an expression in the editor, and choose Debug > Probe (F7)."))),
      table_(new QTableView), canvas_(new RangeCanvas), histogram_(new QScrollArea)
{
    expression_->setObjectName("probeExpression");
    expression_->setAccessibleName(tr("Expression"));
    expression_->setEnabled(false);
    visit_->setObjectName("probeVisit");
    visit_->setAccessibleName(tr("Visit: first, last, or a number"));
    visit_->setToolTip(visit_->accessibleName());
    visit_->setEditable(true);
    visit_->addItems({"last", "first", "2", "3"});
    expression_->setFont(codeFont());
    table_->setFont(codeFont());
    table_->setMinimumSize(60, 40);
    histogram_->setMinimumSize(60, 40);
    table_->setObjectName("probeTable");
    table_->setAccessibleName(tr("Values"));
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setHighlightSections(false);
    canvas_->setObjectName("probeMap");
    canvas_->shade([](std::uint64_t) { return QRgb(); });
    histogram_->setAccessibleName(tr("Histogram"));
    histogram_->setWidgetResizable(true);

    auto* bar = new QHBoxLayout;
    bar->addWidget(expression_, 1);
    for (QWidget* control :
         std::initializer_list<QWidget*>{place_, new QLabel(tr("Visit")), visit_, lane_, slice_})
        bar->addWidget(control);
    auto* splitter = new QSplitter;
    for (QWidget* view : std::initializer_list<QWidget*>{table_, canvas_, histogram_})
        splitter->addWidget(view);
    splitter->setSizes({250, 380, 300});
    splitter->hide();
    QBoxLayout* layout = makeColumn(*this);
    layout->addLayout(bar);
    layout->addWidget(splitter, 1);
    layout->addWidget(message_);
    layout->addStretch();

    connect(expression_, &QLineEdit::returnPressed, this, &ProbePanel::ask);
    connect(visit_, &QComboBox::activated, this, &ProbePanel::ask);
    connect(lane_, &QSpinBox::valueChanged, this, &ProbePanel::showLane);
    connect(slice_, &QSpinBox::valueChanged, canvas_, &RangeCanvas::showSlice);
    connect(canvas_, &RangeCanvas::pointedAt, this, [this](const Size3& item) {
        const std::uint64_t number = values_ ? numberOf(item, values_->range.global) : 0;
        if (values_)
            message_->setText(tr("Work-item %1: %2")
                                  .arg(toQt(values_->idTextOf(number)),
                                       valueText(*values_, number, tr("never got there"))));
    });
}

void ProbePanel::probe(const Location& line, const QString& expression)
{
    line_ = line;
    expression_->setEnabled(true);
    expression_->setText(expression);
    place_->setText(tr("after line %1. ").arg(line.line));
    ask();
}

void ProbePanel::ask()
{
    try {
        isWaiting_ = line_.line > 0;
        if (isWaiting_)
            emit asked({.probes = {{line_, expression_->text().toStdString(),
                                    visitNamed(visit_->currentText().toStdString())}}});
    } catch (const Refusal& refusal) {
        showReport(std::make_shared<const Report>(Report{.findings = {refusal.finding}}));
    }
}

void ProbePanel::showReport(const SharedReport& report)
{
    if (!std::exchange(isWaiting_, false))
        return;
    setTone(*message_, report->answers.probes.empty() ? Tone::Error : Tone::Plain);
    if (report->answers.probes.empty())
        return message_->setText(report->findings.empty() ? QString()
                                                          : toQt(report->findings.back().message));
    values_ = report->answers.probes[0];
    table_->parentWidget()->show();
    const std::unique_ptr<QAbstractItemModel> old(table_->model());
    table_->setModel(new ProbeModel(values_, this));
    for (const auto& [box, count] :
         {std::pair(lane_, values_->type.count), {slice_, values_->range.global[2]}}) {
        const QSignalBlocker blocker(box);
        box->setMaximum(static_cast<int>(count) - 1);
        box->setVisible(count > 1);
    }
    canvas_->showRange(values_->range, std::nullopt);
    canvas_->showSlice(static_cast<std::uint64_t>(slice_->value()));
    showLane();
    if (!report->findings.empty() && report->findings.back().kind == FindingKind::Input)
        message_->setText(toQt(report->findings.back().message) + ". " + message_->text());
}

void ProbePanel::showLane()
{
    const auto valueOf = [values = values_, lane = static_cast<std::uint64_t>(lane_->value())](
                             std::uint64_t item) { return toDouble(values->at(item, lane)); };
    const auto forEachFinite = [&](const auto& use) {
        for (std::uint64_t item = 0; item < values_->range.items(); ++item)
            if (values_->has(item) && std::isfinite(valueOf(item)))
                use(valueOf(item));
    };
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    std::uint64_t count = 0;
    forEachFinite([&](double value) {
        low = std::min(low, value);
        high = std::max(high, value);
        ++count;
    });
    low = count > 0 ? low : 0;
    const double width = high > low ? high - low : 1;
    canvas_->shade([=, values = values_](std::uint64_t item) -> QRgb {
        if (!values->has(item) && !values->fails(item))
            return 0;
        return values->has(item) && std::isfinite(valueOf(item) - low)
                   ? heatColor(std::clamp((valueOf(item) - low) / width, 0.0, 1.0))
                   : qRgb(255, 0, 255);
    });
    std::vector<Distribution::Bin> bins(32);
    for (std::size_t bin = 0; bin < bins.size(); ++bin)
        bins[bin] = {low + width * static_cast<double>(bin) / 32,
                     low + width * static_cast<double>(bin + 1) / 32};
    forEachFinite([&](double value) {
        ++bins[static_cast<std::size_t>(std::fmin((value - low) / width * 32, 31))].count;
    });
    histogram_->setWidget(makeHistogram(bins, {}, {}));
    message_->setText(
        count == 0 ? tr("No work-item has a finite value here.")
                   : tr("%1 of %2 work-items have a finite value, from %3 (blue) to %4 (yellow).")
                         .arg(count)
                         .arg(values_->range.items())
                         .arg(low)
                         .arg(high));
    if (values_->range.items() > ProbeModel::mostRows)
        message_->setText(message_->text() +
                          tr(" The table has the first %1.").arg(ProbeModel::mostRows));
}

} // namespace clyde::ui
