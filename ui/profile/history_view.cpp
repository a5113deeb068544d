#include "ui/profile/history_view.h"

#include "ui/style/widgets.h"

#include <QDateTime>
#include <QGridLayout>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTreeWidget>

namespace clyde::ui {

HistoryView::HistoryView()
    : list_(new QTreeWidget),
      difference_(makeTextPage("profileDifference", tr("Difference"),
                               tr("Select one profile to see what changed since the one before it, "
                                  "or two to compare them.")))
{
    list_->setObjectName("history");
    list_->setAccessibleName(tr("Profiles"));
    list_->setHeaderLabels({tr("When"), tr("Median"), tr("Over the baseline"), tr("Device")});
    list_->setRootIsDecorated(false);
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->addWidget(list_, 0, 0, 1, 2);
    grid->addWidget(makeButton("pin", tr("Pin as the baseline"), [this] { pinSelected(); }), 1, 0);
    grid->addWidget(makeButton("goBack", tr("Go back to it"),
                               [this] {
                                   if (!selected().empty())
                                       emit restoreRequested(KeptProfile(*selected()[0]));
                               }),
                    1, 1);
    grid->addWidget(difference_, 2, 0, 1, 2);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->header()->setSectionResizeMode(3, QHeaderView::Stretch);
    list_->setMinimumSize(60, 40);
    connect(list_, &QTreeWidget::itemSelectionChanged, this, &HistoryView::showDifference);
}

void HistoryView::setSource(const std::string& source)
{
    source_ = source;
    if (isVisible())
        reload();
}

void HistoryView::showEvent(QShowEvent* /*event*/)
{
    reload();
}

void HistoryView::reload()
{
    list_->clear();
    const ProfileHistory history(source_);
    const std::optional<KeptProfile> baseline = history.baseline();
    profiles_ = history.all();
    for (const KeptProfile& profile : profiles_) {
        QString ratio;
        if (baseline) {
            const Change change(baseline->times, profile.times);
            ratio = baseline->file == profile.file
                        ? tr("pinned")
                        : (change.isClear ? QString::number(change.ratio, 'f', 2)
                                          : tr("no clear change"));
        }
        auto* row = new QTreeWidgetItem(
            list_, {QDateTime::fromString(toQt(profile.time), Qt::ISODate)
                        .toLocalTime()
                        .toString("MMM d, HH:mm:ss"),
                    toQt(durationText(profile.times.median())), ratio, toQt(profile.device)});
        row->setToolTip(3, plainToolTip(row->text(3)));
    }
    list_->setCurrentItem(list_->topLevelItem(0));
}

std::vector<const KeptProfile*> HistoryView::selected() const
{
    std::vector<const KeptProfile*> chosen;
    for (int row = 0; row < list_->topLevelItemCount(); ++row)
        if (list_->topLevelItem(row)->isSelected())
            chosen.push_back(&profiles_.at(static_cast<std::size_t>(row)));
    return chosen;
}

void HistoryView::showDifference()
{
    std::vector<const KeptProfile*> chosen = selected();
    if (chosen.size() == 1 && chosen[0] != &profiles_.back())
        chosen.push_back(chosen[0] + 1);
    if (chosen.size() < 2)
        return difference_->clear();
    const std::string text = differenceText(*chosen.back(), *chosen.front());
    difference_->setPlainText(text.empty() ? tr("The source and the launch are the same.")
                                           : toQt(text));
}

void HistoryView::pinSelected()
{
    try {
        if (!selected().empty())
            ProfileHistory(source_).pin(selected()[0]->file);
    } catch (const Refusal& refusal) {
        showProblem(this, tr("Not pinned"), refusal.what());
    }
    reload();
}

} // namespace clyde::ui
