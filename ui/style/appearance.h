#pragma once

#include <QObject>

class QDBusVariant;
class QMenu;

namespace clyde::ui {

/// Gives the application the light or the dark theme: the user's choice, or else the desktop's.
class Appearance : public QObject {
    Q_OBJECT

public:
    Appearance();
    void addChoicesTo(QMenu& menu);

private slots:
    void takeDesktopSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    void askDesktop();
    void apply() const;

    /// "system", "light" or "dark".
    QString choice_;
    bool isDesktopDark_ = false;
};

} // namespace clyde::ui
