#include "ui/style/panel.h"

#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QPainter>
#include <QTabBar>

namespace clyde::ui {
namespace {

class TitleBar final : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter(this).fillRect(0, height() - 1, width(), 1, borderColor());
    }
};

} // namespace

Panel::Panel(const char* name, const QString& title)
    : QDockWidget(title), tabs_(new QTabBar), pages_(makeColumn(*new QWidget(this), 0))
{
    setObjectName(name);
    tabs_->setAccessibleName(title);
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    tabs_->setUsesScrollButtons(false);
    QToolButton* close =
        makeIconButton("closePanel", Symbol::Close, tr("Hide %1").arg(title), [this] { hide(); });
    // The View menu does the same, with one stop less for Tab.
    close->setFocusPolicy(Qt::NoFocus);
    titleRow_ = makeRow({tabs_, close});
    titleRow_->insertStretch(1);
    titleRow_->setContentsMargins(0, 0, 2, 0);
    auto* titleBar = new TitleBar;
    titleBar->setLayout(titleRow_);
    titleBar->setFixedHeight(fontMetrics().height() + 14);
    setTitleBarWidget(titleBar);
    setWidget(pages_->parentWidget());
    connect(tabs_, &QTabBar::currentChanged, this, [this](int index) {
        for (int other = 0; other < pages_->count(); ++other)
            if (other != index)
                pages_->itemAt(other)->widget()->hide();
        currentPage()->show();
        emit pageTurned();
    });
}

void Panel::addPage(QWidget* page, const QString& title)
{
    page->hide();
    pages_->addWidget(page, 1);
    tabs_->addTab(title);
    // A hidden tab bar does not tell its layout.
    tabs_->updateGeometry();
}

void Panel::setPageTitle(QWidget* page, const QString& title)
{
    if (tabs_->tabText(pages_->indexOf(page)) == title)
        return;
    tabs_->setTabText(pages_->indexOf(page), title);
    tabs_->updateGeometry();
}

QWidget* Panel::currentPage() const
{
    return pages_->itemAt(tabs_->currentIndex())->widget();
}

void Panel::turnTo(QWidget* page)
{
    tabs_->setCurrentIndex(pages_->indexOf(page));
}

void Panel::setCornerWidget(QWidget* widget)
{
    titleRow_->insertWidget(2, widget, 1);
}

void bringIntoView(QWidget* widget)
{
    // A page lies in the body of its panel.
    for (QWidget* page = widget; page->parentWidget() != nullptr; page = page->parentWidget()) {
        if (auto* panel = qobject_cast<Panel*>(page->parentWidget()->parentWidget())) {
            panel->turnTo(page);
            panel->show();
            return panel->raise();
        }
    }
}

void goToWidget(QWidget* widget)
{
    bringIntoView(widget);
    const auto takesFocus = [](const QWidget* part) {
        return (part->focusPolicy() & Qt::TabFocus) != 0 && part->isVisible() && part->isEnabled();
    };
    const QList<QWidget*> parts = widget->findChildren<QWidget*>();
    const auto first = std::ranges::find_if(parts, takesFocus);
    const bool knowsBest =
        takesFocus(widget) || (widget->focusProxy() != nullptr && takesFocus(widget->focusProxy()));
    (knowsBest || first == parts.end() ? widget : *first)->setFocus(Qt::ShortcutFocusReason);
}

} // namespace clyde::ui
