#include "ui/profile/profile_panel.h"

#include "ui/profile/history_view.h"
#include "ui/profile/profile_charts.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>

namespace clyde::ui {

ProfilePanel::ProfilePanel()
    : choice_(new QTabBar), pages_(new QStackedWidget),
      text_(makeTextPage(
          "profileText", tr("Profile"),
          tr("Profile (Ctrl+P) times the launch without checks, and says what limits it."))),
      chart_(new QScrollArea), history_(new HistoryView)
{
    choice_->setObjectName("profilePage");
    choice_->setAccessibleName(tr("View of the profile"));
    for (const QString& title :
         {tr("Summary"), tr("Times"), tr("Timeline"), tr("Roofline"), tr("Code"), tr("History")})
        choice_->addTab(title);
    choice_->setExpanding(false);
    choice_->setDrawBase(false);
    chart_->setAccessibleName(tr("Chart"));
    chart_->setWidgetResizable(true);
    chart_->setFrameShape(QFrame::NoFrame);
    for (QWidget* page : std::initializer_list<QWidget*>{text_, chart_, history_})
        pages_->addWidget(page);
    QPushButton* start = makeButton("profile", tr("Profile"), [this] { emit profileRequested(); });
    start->setIcon(iconFor(Symbol::Run));
    QBoxLayout* column = makeColumn(*this);
    auto* bar = new FlowLayout;
    bar->addWidget(start);
    bar->addWidget(choice_);
    column->addLayout(bar);
    column->addWidget(pages_, 1);
    connect(choice_, &QTabBar::currentChanged, this, &ProfilePanel::showPage);
}

void ProfilePanel::forgetResults()
{
    report_.reset();
    text_->clear();
    showPage();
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
    const auto page = static_cast<Page>(choice_->currentIndex());
    const bool isText = page == Summary || page == Code || !report_;
    pages_->setCurrentIndex(page == History ? 2 : (isText ? 0 : 1));
    if (!report_ || page == History)
        return;
    const Profile& profile = *report_->answers.profile;
    if (page == Summary)
        text_->setPlainText(toQt(summaryText(profile)).replace("\n", "\n\n"));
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
