#pragma once

#include "model/device.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QTreeWidget;

namespace clyde::ui {

class PropertyView;

/// The platforms with their devices. Properties, the comparison and the test of the drivers are
/// pages, made when they are first asked for.
class DevicePanel : public QWidget {
    Q_OBJECT
public:
    DevicePanel();

    void showDevices(const DeviceList& list);
    /// The same devices, with more properties.
    void showDevicesInFull(const DeviceList& list);
    void showDiagnosis(const QString& text);
    void showChosen(const std::string& id);
    /// Those of its buttons.
    QList<QAction*> commands() const { return commands_; }

signals:
    void deviceChosen(const std::string& id);
    void fullListWanted();
    void diagnosisWanted();
    void remoteAdded(const std::string& host);
    /// Whoever shows it owns it.
    void pageOpened(QWidget* page, const QString& title);

private:
    void askForRemote();
    void describe();
    void compare();
    void diagnose();
    void say(const std::string& text, bool isProblem);

    DeviceList list_;
    QTreeWidget* tree_;
    QList<QAction*> commands_;
    PropertyView* properties_ = nullptr;
    PropertyView* comparison_ = nullptr;
    QPlainTextEdit* diagnosis_ = nullptr;
    std::string chosen_;
    QLabel* problems_;
};

} // namespace clyde::ui
