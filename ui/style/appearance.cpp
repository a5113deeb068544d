#include "ui/style/appearance.h"

#include "ui/style/flat_style.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QActionGroup>
#include <QApplication>
#include <QDBusConnection>
#include <QDBusPendingReply>
#include <QMenu>
#include <QTimer>
#include <QToolTip>

namespace clyde::ui {
namespace {

/// What the platform gave, before any theme of ours.
bool startedDark()
{
    static const bool wasDark = isDarkTheme();
    return wasDark;
}

} // namespace

Appearance::Appearance()
    : choice_(openSettings().value("theme", "system").toString()), isDesktopDark_(startedDark())
{
    QApplication::setStyle(new FlatStyle);
    QApplication::setWindowIcon(applicationIcon().pixmap(128));
    apply();
    QTimer::singleShot(0, this, &Appearance::askDesktop);
}

/// Qt 6.4 does not pass on the desktop's colour scheme, so its portal is asked.
void Appearance::askDesktop()
{
    const QString service = "org.freedesktop.portal.Desktop";
    const QString path = "/org/freedesktop/portal/desktop";
    const QString interface = "org.freedesktop.portal.Settings";
    const QString group = "org.freedesktop.appearance";
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect("", path, interface, "SettingChanged", this,
                SLOT(takeDesktopSetting(QString, QString, QDBusVariant)));
    auto* call = new QDBusPendingCallWatcher(
        bus.asyncCall(QDBusMessage::createMethodCall(service, path, interface, "Read")
                      << group << "color-scheme"),
        this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [=, this] {
        if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
            takeDesktopSetting(group, "color-scheme", reply.value());
    });
}

void Appearance::takeDesktopSetting(const QString& group, const QString& key,
                                    const QDBusVariant& value)
{
    if (group != "org.freedesktop.appearance" || key != "color-scheme")
        return;
    // `Read` wraps its answer twice. 1 asks for dark, 2 for light, and 0 for neither.
    const QVariant inner = value.variant();
    const uint scheme =
        (inner.canConvert<QDBusVariant>() ? inner.value<QDBusVariant>().variant() : inner).toUInt();
    isDesktopDark_ = scheme == 1 || (scheme == 0 && startedDark());
    apply();
}

void Appearance::apply() const
{
    const QPalette palette =
        paletteFor(choice_ == "dark" || (choice_ != "light" && isDesktopDark_));
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

void Appearance::addChoicesTo(QMenu& menu)
{
    auto* group = new QActionGroup(&menu);
    for (const auto& [name, title] : {std::pair("system", tr("As the &system")),
                                      {"light", tr("&Light")},
                                      {"dark", tr("&Dark")}}) {
        QAction* action = menu.addAction(title, this, [this, name = name] {
            openSettings().setValue("theme", choice_ = name);
            apply();
        });
        action->setObjectName(QString("theme_") + name);
        action->setCheckable(true);
        action->setChecked(choice_ == name);
        group->addAction(action);
    }
}

} // namespace clyde::ui
