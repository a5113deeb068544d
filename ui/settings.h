#pragma once

#include <QSettings>
#include <QStandardPaths>

// Where the window keeps what it remembers; docs/window.md lists it.

namespace clyde::ui {

constexpr int settingsFormat = 1;

inline QSettings openSettings()
{
    return {QSettings::IniFormat, QSettings::UserScope, "clyde", "clyde"};
}

inline QString dataFolder(const QString& name)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/clyde/" + name;
}

} // namespace clyde::ui
