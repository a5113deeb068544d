#include "ui/profile/profile_panel.h"

#include "ui/profile/history_view.h"
#include "ui/profile/profile_charts.h"
#include "ui/style/theme.h"

#include <QGridLayout>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QStackedWidget>

namespace clyde::ui {

ProfilePanel::ProfilePanel()
    : choice_(new QListWidget), pages_(new QStackedWidget),
      text_(makeTextPage(
          "profileText", tr("Profile"),
          tr("Profile (Ctrl+P) times the launch without checks, and says what limits it."))),
      chart_(new QScrollArea), history_(new HistoryView)
{
    choice_->setObjectName("profilePage");
    choice_->setAccessibleName(tr("View of the profile"));
    choice_->addItems({tr("Summary"), tr("Histogram"), tr("Timeline"), tr("Roofline"), tr("Code"),
                       tr("History")});
    choice_->setCurrentRow(Summary);
    choice_->setFixedWidth(fontMetrics().horizontalAdvance(tr("Histogram")) + 40);
    chart_->setAccessibleName(tr("Chart"));
    chart_->setWidgetResizable(true);
    chart_->setFrameShape(QFrame::NoFrame);
    for (QWidget* page : std::initializer_list<QWidget*>{text_, chart_, history_})
        pages_->addWidget(page);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(4, 4, 4, 2);
    grid->addWidget(makeButton("profile", tr("Profile"), [this] { emit profileRequested(); }), 0,
                    0);
    grid->addWidget(choice_, 1, 0);
    grid->addWidget(pages_, 0, 1, 2, 1);
    connect(choice_, &QListWidget::currentRowChanged, this, &ProfilePanel::showPage);
}

void ProfilePanel::showReport(const SharedReport& report)
{
    if (!report->answers.profile)
        return;
    // Without its buffers, which may be large.
    report_ =
        std::make_shared<const Report>(Report{.answers = {.profile = report->answers.profile}});
    showPage();
}

void ProfilePanel::showPage()
{
    const auto page = static_cast<Page>(choice_->currentRow());
    const bool isText = page == Summary || page == Code || !report_;
    pages_->setCurrentIndex(page == History ? 2 : (isText ? 0 : 1));
    if (!report_ || page == History)
        return;
    const Profile& profile = *report_->answers.profile;
    text_->setLineWrapMode(page == Summary ? QPlainTextEdit::WidgetWidth : QPlainTextEdit::NoWrap);
    if (page == Summary)
        text_->setPlainText(toQt(summaryText(profile)));
    else if (page == Code)
        text_->setPlainText(profile.code.empty()
                                ? tr("This driver offers no code that can be shown.")
                                : toQt(profile.code));
    else
        chart_->setWidget(
            page == Histogram
                ? makeHistogram(profile.times.histogram(24), tr("ms"), tr("launches"))
                : (page == Timeline ? makeTimeline(profile.timeline) : makeRoofline(profile)));
}

} // namespace clyde::ui
