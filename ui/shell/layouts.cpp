#include "ui/shell/layouts.h"

#include "ui/launch/launch_panel.h"
#include "ui/output/report_panel.h"
#include "ui/shell/panels.h"
#include "ui/shell/side_bar.h"
#include "ui/style/settings.h"

#include <QActionGroup>
#include <QEvent>
#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>

namespace clyde::ui {
namespace {

constexpr std::array layoutNames{"edit", "debug", "profile"};
constexpr int usualSideWidth = 220;
/// In a narrower window the side bar starts folded away.
constexpr int roomyWidth = 1600;

} // namespace

std::array<Layouts::Layout, 3> Layouts::usualLayouts()
{
    return {{{0.44, 0.26, 0.3}, {0.27, 0.34, 0.3}, {0.4, 0.22, 0.3}}};
}

Layouts::Layouts(QMainWindow& window, const Panels& panels)
    : window_(window), panels_(panels), sideWidth_(usualSideWidth)
{
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setDockOptions(QMainWindow::AllowTabbedDocks);
    window.addToolBar(Qt::LeftToolBarArea, panels.side->strip());
    placeDocks();
    window.installEventFilter(this);
    connect(panels.side->toggleViewAction(), &QAction::toggled, this, &Layouts::applyShares,
            Qt::QueuedConnection);
    auto* group = new QActionGroup(this);
    for (const auto& [kind, title] :
         {std::pair(Edit, tr("&Edit")), {Debug, tr("&Debug")}, {Profile, tr("&Profile")}}) {
        QAction* action = actions_.emplace_back(group->addAction(title));
        action->setObjectName(QString("layout_") + layoutNames.at(kind));
        action->setCheckable(true);
        action->setShortcut(QKeySequence(QString("Ctrl+%1").arg(kind + 1)));
        action->setToolTip(tr("The layout for this work (%1)").arg(action->shortcut().toString()));
        connect(action, &QAction::triggered, this, [this, kind = kind] { choose(kind); });
    }
}

void Layouts::placeDocks()
{
    for (const auto& [dock, area] :
         std::initializer_list<std::pair<QDockWidget*, Qt::DockWidgetArea>>{
             {panels_.side, Qt::LeftDockWidgetArea},
             {panels_.result, Qt::RightDockWidgetArea},
             {panels_.launch, Qt::RightDockWidgetArea},
             {panels_.report, Qt::BottomDockWidgetArea}}) {
        if (dock->parent() != nullptr && dock->isFloating())
            dock->setFloating(false);
        window_.addDockWidget(area, dock);
    }
}

void Layouts::arrange()
{
    // The debugger needs the whole width; otherwise the result needs the whole height.
    window_.setCorner(Qt::BottomRightCorner,
                      current_ == Debug ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea);
    if (!window_.restoreState(layouts_.at(current_).state, settingsFormat)) {
        placeDocks();
        panels_.side->setHidden(current_ != Edit || window_.width() < roomyWidth);
        panels_.result->show();
        panels_.launch->setHidden(current_ != Edit);
        panels_.report->setHidden(current_ == Profile);
    }
    applyShares();
    actions_.at(current_)->setChecked(true);
    emit chosen(current_);
}

void Layouts::choose(Kind kind)
{
    if (kind == current_)
        return;
    layouts_.at(std::exchange(current_, kind)).state = window_.saveState(settingsFormat);
    arrange();
}

void Layouts::reset()
{
    layouts_ = usualLayouts();
    sideWidth_ = usualSideWidth;
    arrange();
}

int Layouts::widthBesideSideBar() const
{
    return window_.width() -
           (panels_.side->isHidden() || panels_.side->isFloating() ? 0 : sideWidth_);
}

int Layouts::sharedHeight() const
{
    return std::min(window_.height(), 450 + window_.height() * 3 / 8);
}

void Layouts::applyShares()
{
    const Layout& layout = layouts_.at(current_);
    const auto isAt = [this](QDockWidget* dock, Qt::DockWidgetArea area) {
        return !dock->isHidden() && !dock->isFloating() && window_.dockWidgetArea(dock) == area;
    };
    const auto part = [](double share, int whole) { return static_cast<int>(share * whole); };
    if (isAt(panels_.side, Qt::LeftDockWidgetArea))
        window_.resizeDocks({panels_.side}, {sideWidth_}, Qt::Horizontal);
    if (isAt(panels_.report, Qt::BottomDockWidgetArea))
        window_.resizeDocks({panels_.report}, {part(layout.report, sharedHeight())}, Qt::Vertical);
    if (!isAt(panels_.result, Qt::RightDockWidgetArea))
        return;
    window_.resizeDocks({panels_.result}, {part(layout.result, widthBesideSideBar())},
                        Qt::Horizontal);
    const int launch = part(layout.launch, sharedHeight());
    const int bars = window_.menuBar()->sizeHint().height() * 4;
    if (isAt(panels_.launch, Qt::RightDockWidgetArea))
        window_.resizeDocks({panels_.result, panels_.launch},
                            {std::max(window_.height() - bars - launch, 1), launch}, Qt::Vertical);
}

void Layouts::measureShares()
{
    Layout& layout = layouts_.at(current_);
    if (panels_.side->isVisible())
        sideWidth_ = panels_.side->width();
    if (panels_.result->isVisible())
        layout.result = 1.0 * panels_.result->width() / widthBesideSideBar();
    if (panels_.report->isVisible())
        layout.report = 1.0 * panels_.report->height() / sharedHeight();
    if (panels_.launch->isVisible() && panels_.result->isVisible())
        layout.launch = 1.0 * panels_.launch->height() / sharedHeight();
}

bool Layouts::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        applyShares();
    // The window itself gets a click only on the lines between its docks.
    if (event->type() == QEvent::MouseButtonRelease)
        measureShares();
    return false;
}

void Layouts::restore(const QSettings& settings)
{
    for (std::size_t kind = 0; kind < layouts_.size(); ++kind) {
        Layout& layout = layouts_.at(kind);
        const QString group = QString("layouts/") + layoutNames.at(kind);
        layout.state = settings.value(group + "State").toByteArray();
        for (const auto& [name, share] : {std::pair("Result", &layout.result),
                                          {"Report", &layout.report},
                                          {"Launch", &layout.launch}})
            *share = std::clamp(settings.value(group + name, *share).toDouble(), 0.05, 0.95);
    }
    sideWidth_ = std::clamp(settings.value("layouts/sideWidth", sideWidth_).toInt(), 100, 1000);
    panels_.side->turnToNumber(settings.value("layouts/sidePage").toInt());
    // Version 1 had one layout, and its buffers among the findings.
    if (layouts_[Edit].state.isEmpty() &&
        window_.restoreState(settings.value("window/layout").toByteArray(), 1)) {
        window_.addDockWidget(Qt::RightDockWidgetArea, panels_.result);
        if (window_.dockWidgetArea(panels_.launch) == Qt::RightDockWidgetArea &&
            !panels_.launch->isFloating())
            window_.addDockWidget(Qt::RightDockWidgetArea, panels_.launch);
        layouts_[Edit].state = window_.saveState(settingsFormat);
    }
    arrange();
}

void Layouts::save(QSettings& settings)
{
    layouts_.at(current_).state = window_.saveState(settingsFormat);
    for (std::size_t kind = 0; kind < layouts_.size(); ++kind) {
        const Layout& layout = layouts_.at(kind);
        const QString group = QString("layouts/") + layoutNames.at(kind);
        settings.setValue(group + "State", layout.state);
        for (const auto& [name, share] : {std::pair("Result", layout.result),
                                          {"Report", layout.report},
                                          {"Launch", layout.launch}})
            settings.setValue(group + name, share);
    }
    settings.setValue("layouts/sideWidth", sideWidth_);
    settings.setValue("layouts/sidePage", panels_.side->pageNumber());
}

} // namespace clyde::ui
