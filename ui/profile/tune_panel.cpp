#include "ui/profile/tune_panel.h"

#include "model/text.h"
#include "os/files.h"
#include "tasks/tuner.h"
#include "ui/launch/launch_document.h"
#include "ui/launch/launch_field.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSplitter>
#include <QStandardItemModel>
#include <QTableWidget>
#include <cmath>

namespace clyde::ui {
namespace {

std::vector<std::string> partsOf(const std::string& text)
{
    std::vector<std::string> parts = mapped(split(text, ';'), trim);
    std::erase(parts, "");
    return parts;
}

/// Sorts "8" before "16", and "8x32" before "16x4".
std::vector<double> sortKey(const std::string& cell)
{
    std::vector<double> key;
    for (const std::string& part : split(cell, 'x'))
        key.push_back(toDouble(parseNumber(part).value_or(HUGE_VAL)));
    return key;
}

class SortableCell final : public QStandardItem {
public:
    using QStandardItem::QStandardItem;
    bool operator<(const QStandardItem& other) const override
    {
        return std::pair(sortKey(text().toStdString()), text()) <
               std::pair(sortKey(other.text().toStdString()), other.text());
    }
};

void styleResults(QTableView& table, const char* name, const QString& title)
{
    table.setObjectName(name);
    table.setAccessibleName(title);
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
    table.setTabKeyNavigation(false);
    table.setWordWrap(false);
    table.setFont(codeFont());
    table.horizontalHeader()->setFont(QFont());
    table.setMinimumSize(60, 40);
    table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 4);
}

} // namespace

TunePanel::TunePanel(LaunchDocument& document)
    : document_(document), model_(new QStandardItemModel(this)), table_(new QTableView),
      rows_(new QComboBox), columns_(new QComboBox), heatMap_(new QTableWidget),
      outcome_(makeParagraph("tuneOutcome", Tone::Plain))
{
    table_->setModel(model_);
    styleResults(*table_, "tuneResults", tr("Results"));
    table_->verticalHeader()->hide();
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSortingEnabled(true);
    table_->horizontalHeader()->setStretchLastSection(true);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(table_);
    splitter->addWidget(makeHeatMap());
    splitter->setSizes({600, 340});
    needResults_ = {makeButton("applyWinner", tr("Apply the winner"),
                               [this] {
                                   document_.edit([this](Launch& launch) {
                                       launch = tuning_.applied(launch, *tuning_.winner());
                                   });
                               }),
                    makeButton("saveCsv", tr("Save as CSV…"), [this] { saveCsv(); })};
    QPushButton* start = makeButton("tune", tr("Tune"), [this] { emit tuneRequested(false); });
    start->setIcon(iconFor(Symbol::Run));
    auto* buttons = new FlowLayout;
    for (QWidget* button :
         QList<QWidget*>{start, makeButton("tuneAfresh", tr("Start over"),
                                           [this] { emit tuneRequested(true); })} +
             needResults_)
        buttons->addWidget(button);
    QBoxLayout* column = makeColumn(*this);
    column->addLayout(makeSettings());
    column->addLayout(buttons);
    column->addWidget(outcome_);
    column->addWidget(splitter, 1);
    column->addStretch();
    showTuning();
}

QLayout* TunePanel::makeSettings()
{
    auto* grid = new QGridLayout;
    grid->setColumnStretch(1, 4);
    grid->setColumnStretch(3, 1);
    const auto add = [&](const char* name, const QString& title, const QString& example,
                         QPoint cell, auto read, auto write) {
        QLineEdit* field = makeField(name, title, example);
        grid->addWidget(new QLabel(title), cell.y(), cell.x());
        grid->addWidget(field, cell.y(), cell.x() + 1, 1, cell.y() == 0 ? 3 : 1);
        bindField(
            *field, document_, [read](const Launch& launch) { return read(launch.tune); },
            [write](Launch& launch, const std::string& text) { write(launch.tune, text); });
    };
    add(
        "vary", tr("Vary"), tr("e.g. TILE = 8, 16; UNROLL = 1, 4"), {0, 0},
        [](const TuneSettings& tune) {
            return join(
                mapped(tune.vary,
                       [](const Binding& define) { return define.name + " = " + define.text; }),
                "; ");
        },
        [](TuneSettings& tune, const std::string& text) {
            tune.vary.clear();
            for (const std::string& part : partsOf(text))
                setDefine(tune.vary, part);
        });
    add(
        "constraints", tr("Only if"), tr("e.g. lx * ly >= 32"), {0, 1},
        [](const TuneSettings& tune) { return join(tune.constraints, "; "); },
        [](TuneSettings& tune, const std::string& text) { tune.constraints = partsOf(text); });
    add(
        "budget", tr("Seconds"), "60", {2, 1},
        [](const TuneSettings& tune) {
            return tune.budgetSeconds ? toText(*tune.budgetSeconds) : "";
        },
        [](TuneSettings& tune, const std::string& text) {
            tune.budgetSeconds = positiveNumberIn(text);
        });
    return grid;
}

QWidget* TunePanel::makeHeatMap()
{
    styleResults(*heatMap_, "heatMap", tr("Heat map"));
    heatMap_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    heatMap_->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("0.00000"));
    rows_->setAccessibleName(tr("Rows of the heat map"));
    columns_->setAccessibleName(tr("Columns of the heat map"));
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(3);
    grid->addWidget(rows_, 0, 0);
    grid->addWidget(new QLabel(tr("by")), 0, 1, Qt::AlignCenter);
    grid->addWidget(columns_, 0, 2);
    grid->addWidget(heatMap_, 1, 0, 1, 3);
    for (const QComboBox* axis : {rows_, columns_})
        connect(axis, &QComboBox::activated, this, &TunePanel::fillHeatMap);
    return page;
}

void TunePanel::showReport(const SharedReport& report)
{
    if (!report->answers.tuning)
        return;
    tuning_ = *report->answers.tuning;
    showTuning();
}

void TunePanel::showSoFar(const std::shared_ptr<const Tuning>& tuning)
{
    tuning_ = *tuning;
    showTuning();
    // The leader is no winner until it has been checked and timed again.
    needResults_[0]->setEnabled(false);
}

void TunePanel::forgetResults()
{
    tuning_ = {};
    showTuning();
}

void TunePanel::showTuning()
{
    const bool hasResults = this->hasResults();
    table_->parentWidget()->setVisible(hasResults);
    setTone(*outcome_, hasResults ? Tone::Plain : Tone::Dim);
    outcome_->setText(hasResults ? toQt(tuning_.outcomeText())
                                 : tr("Tune tries the local sizes, and the defines that you vary. "
                                      "After Stop, it resumes."));
    needResults_[0]->setEnabled(tuning_.winner() != nullptr);
    needResults_[1]->setEnabled(hasResults);
    QStringList headings;
    for (const std::string& heading : hasResults ? tuning_.headings() : std::vector<std::string>())
        headings << toQt(heading);
    // While a search goes on, the user's order, place and axes stay.
    const int place = table_->verticalScrollBar()->value();
    if (std::exchange(headings_, headings) != headings)
        resetViews();
    model_->setRowCount(0);
    for (const Candidate& candidate : tuning_.candidates) {
        QList<QStandardItem*> row;
        for (const std::string& cell : tuning_.cellsOf(candidate))
            row << new SortableCell(toQt(cell));
        model_->appendRow(row);
    }
    if (const QHeaderView* header = table_->horizontalHeader(); header->sortIndicatorSection() >= 0)
        model_->sort(header->sortIndicatorSection(), header->sortIndicatorOrder());
    table_->resizeColumnsToContents();
    table_->verticalScrollBar()->setValue(place);
    fillHeatMap();
}

void TunePanel::resetViews()
{
    model_->clear();
    model_->setHorizontalHeaderLabels(headings_);
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    for (QComboBox* axis : {rows_, columns_}) {
        axis->clear();
        axis->addItems(headings_.mid(0, std::max<qsizetype>(headings_.size() - 3, 0)));
    }
    columns_->setCurrentIndex(std::min(columns_->count() - 1, 1));
}

void TunePanel::fillHeatMap()
{
    using Key = std::pair<std::vector<double>, std::string>;
    std::array<std::map<Key, int>, 2> places;
    std::map<std::array<Key, 2>, double> best;
    for (const Candidate& candidate : tuning_.candidates) {
        const std::vector<std::string> cells = tuning_.cellsOf(candidate);
        const auto keyOf = [&](const QComboBox* axis) {
            const std::string& cell = cells.at(static_cast<std::size_t>(axis->currentIndex()));
            return Key(sortKey(cell), cell);
        };
        const std::array keys{keyOf(rows_), rows_->currentIndex() != columns_->currentIndex()
                                                ? keyOf(columns_)
                                                : Key({}, "ms")};
        places[0][keys[0]] = places[1][keys[1]] = 0;
        // The fastest come first.
        if (candidate.status == Candidate::Status::Ok)
            best.try_emplace(keys, candidate.kernelMs);
    }
    std::array<QStringList, 2> labels;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (auto& [key, place] : places.at(axis)) {
            place = static_cast<int>(labels.at(axis).size());
            labels.at(axis) << toQt(key.second);
        }
    }
    heatMap_->clear();
    heatMap_->setRowCount(static_cast<int>(labels[0].size()));
    heatMap_->setColumnCount(static_cast<int>(labels[1].size()));
    heatMap_->setVerticalHeaderLabels(labels[0]);
    heatMap_->setHorizontalHeaderLabels(labels[1]);
    for (const auto& [keys, ms] : best) {
        // Yellow is the winner's speed, and dark blue a quarter of it.
        const double level =
            std::clamp(1 - std::log2(ms / tuning_.winner()->kernelMs) / 2, 0.0, 1.0);
        auto* cell = new QTableWidgetItem(QString::number(ms, 'g', 3));
        cell->setBackground(QColor(heatColor(level)));
        cell->setForeground(inkOn(cell->background().color()));
        heatMap_->setItem(places[0].at(keys[0]), places[1].at(keys[1]), cell);
    }
}

void TunePanel::saveCsv()
{
    const QString file =
        QFileDialog::getSaveFileName(this, tr("Save the results"), "tuning.csv", tr("CSV (*.csv)"));
    try {
        if (!file.isEmpty())
            os::writeFile(file.toStdString(), tuningCsv(tuning_));
    } catch (const Refusal& refusal) {
        showProblem(this, tr("Not saved"), refusal.what());
    }
}

} // namespace clyde::ui
