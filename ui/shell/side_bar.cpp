#include "ui/shell/side_bar.h"

#include "ui/style/widgets.h"

#include <QTabBar>
#include <QToolBar>

namespace clyde::ui {

// Under this name, layouts of version 1 have the panel that stood in its place.
SideBar::SideBar()
    : Panel("DevicesDock", tr("Side bar")), strip_(new QToolBar(tr("Pages of the side bar"))),
      title_(makePlainLabel({}))
{
    strip_->setObjectName("sideStrip");
    strip_->setMovable(false);
    strip_->setIconSize({20, 20});
    strip_->toggleViewAction()->setVisible(false);
    title_->setContentsMargins(panelMargin, 0, 0, 0);
    tabBar().hide();
    setCornerWidget(title_);
    connect(this, &Panel::pageTurned, this, &SideBar::showChoice);
}

void SideBar::setVisible(bool isVisible)
{
    Panel::setVisible(isVisible);
    showChoice();
}

void SideBar::addSidePage(QWidget* page, Symbol symbol, const QString& title, const QString& keys)
{
    QAction* action = strip_->addAction(iconFor(symbol), title, this, [this, page] {
        if (isVisible() && currentPage() == page)
            hide();
        else
            goToWidget(page);
        showChoice();
    });
    action->setObjectName("side" + title);
    action->setCheckable(true);
    action->setToolTip(title + " (" + keys + ")");
    addPage(page, title);
}

int SideBar::pageNumber() const
{
    return tabBar().currentIndex();
}

void SideBar::turnToNumber(int number)
{
    tabBar().setCurrentIndex(number);
}

void SideBar::showChoice()
{
    title_->setText(tabBar().tabText(pageNumber()));
    for (int number = 0; QAction * action : strip_->actions())
        action->setChecked(number++ == pageNumber() && !isHidden());
}

} // namespace clyde::ui
