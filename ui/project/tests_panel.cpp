#include "ui/project/tests_panel.h"

#include "ui/project/project.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

std::string fileOf(const QTreeWidgetItem& row)
{
    return row.data(0, Qt::UserRole).toString().toStdString();
}

void showOutcome(QTreeWidgetItem& row, const Report* report)
{
    const bool hasFailed = report != nullptr && report->status() != Status::Ok;
    row.setIcon(0, iconFor(report == nullptr ? Symbol::Waiting
                                             : (hasFailed ? Symbol::Error : Symbol::Passed)));
    row.setData(0, Qt::AccessibleDescriptionRole,
                report == nullptr ? QObject::tr("not run")
                                  : (hasFailed ? QObject::tr("failed") : QObject::tr("passed")));
    qDeleteAll(row.takeChildren());
    if (!hasFailed)
        return;
    const auto first = std::ranges::find(report->findings, Severity::Error, &Finding::severity);
    if (first != report->findings.end())
        (new QTreeWidgetItem(&row, {toQt(headline(*first)).left(160)}))
            ->setData(0, Qt::UserRole, row.data(0, Qt::UserRole));
    row.setExpanded(true);
}

} // namespace

TestsPanel::TestsPanel(const Project& project)
    : project_(project), run_(makeButton("runTests", tr("Run all"), [this] { runAll(); })),
      count_(makeParagraph("testCount", Tone::Dim)), list_(makeList("tests", tr("Tests")))
{
    run_->setIcon(iconFor(Symbol::Run));
    wrapRows(*list_);
    list_->setIndentation(20);
    list_->setExpandsOnDoubleClick(false);
    QBoxLayout* column = makeColumn(*this);
    column->addWidget(run_);
    column->addWidget(count_);
    column->addWidget(list_, 1);
    connect(&project, &Project::listed, this, &TestsPanel::listTests);
    onRowChosen(*list_, [this](const QTreeWidgetItem& row) {
        const auto result = results_.find(fileOf(row));
        emit testChosen(fileOf(row), result != results_.end() ? result->second : nullptr);
    });
    showCount();
}

void TestsPanel::listTests()
{
    list_->clear();
    std::map<std::string, SharedReport> kept;
    for (const ListedFile& file : project_.listing().files) {
        if (file.kind != FileKind::Launch)
            continue;
        auto* row = new QTreeWidgetItem(list_, {toQt(file.name)});
        row->setData(0, Qt::UserRole, toQt(file.path));
        row->setToolTip(0, plainToolTip(toQt(file.name)));
        const auto result = kept.insert(results_.extract(fileOf(*row)));
        showOutcome(*row, result.inserted ? result.position->second.get() : nullptr);
    }
    results_ = std::move(kept);
    showCount();
}

void TestsPanel::runAll()
{
    results_.clear();
    listTests();
    std::vector<std::string> files;
    files.reserve(static_cast<std::size_t>(list_->topLevelItemCount()));
    for (int row = 0; row < list_->topLevelItemCount(); ++row)
        files.push_back(fileOf(*list_->topLevelItem(row)));
    if (files.empty())
        return;
    emit runRequested(files);
    isRunning_ = true;
    showCount();
}

void TestsPanel::showResult(const std::string& file, const SharedReport& report)
{
    results_[file] = report;
    for (int row = 0; row < list_->topLevelItemCount(); ++row)
        if (fileOf(*list_->topLevelItem(row)) == file)
            showOutcome(*list_->topLevelItem(row), report.get());
    showCount();
}

void TestsPanel::showEnd()
{
    if (std::exchange(isRunning_, false))
        showCount();
}

void TestsPanel::showCount()
{
    const auto failed = std::ranges::count_if(
        results_, [](const auto& result) { return result.second->status() != Status::Ok; });
    const auto left = list_->topLevelItemCount() - std::ssize(results_);
    run_->setEnabled(list_->topLevelItemCount() > 0);
    setTone(*count_, failed > 0 ? Tone::Error : Tone::Dim);
    if (list_->topLevelItemCount() == 0)
        count_->setText(tr("Each launch file of the folder is a test. Save a launch to make one."));
    else if (results_.empty() && !isRunning_)
        count_->setText(tr("Each launch file is a test."));
    else
        count_->setText(
            tr("%1 passed, %2 failed").arg(std::ssize(results_) - failed).arg(failed) +
            (left == 0 ? "" : (isRunning_ ? tr(", %1 to go") : tr(", %1 not run")).arg(left)));
}

} // namespace clyde::ui
