#pragma once

#include "os/system.h"

#include <QSettings>

// Where the window keeps what it remembers; docs/window.md lists it.

namespace clyde::ui {

constexpr int settingsFormat = 2;

inline QSettings openSettings()
{
    return {QSettings::IniFormat, QSettings::UserScope, "clyde", "clyde"};
}

inline QString dataFolder(const QString& name)
{
    return QString::fromStdString(os::userDataFolder(name.toStdString()));
}

} // namespace clyde::ui
