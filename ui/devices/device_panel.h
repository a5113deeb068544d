#pragma once

#include "model/device.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QTreeWidget;

namespace clyde::ui {

class PropertyView;

/// The platforms with their devices, and the properties of the chosen one.
class DevicePanel : public QWidget {
    Q_OBJECT
public:
    DevicePanel();

    void showDevices(const DeviceList& list);
    /// The same devices, with more properties.
    void showDevicesInFull(const DeviceList& list);
    void showDiagnosis(const QString& text);
    void showChosen(const std::string& id);
    /// Shows all devices side by side.
    void compare();

signals:
    void deviceChosen(const std::string& id);
    void fullListWanted();
    void diagnosisWanted();
    void remoteAdded(const std::string& host);

private:
    void askForRemote();
    void diagnose();
    void say(const std::string& text, bool isProblem);

    DeviceList list_;
    QTreeWidget* tree_;
    PropertyView* properties_;
    /// In a window of its own, made when it is first asked for.
    PropertyView* comparison_ = nullptr;
    QPlainTextEdit* diagnosis_ = nullptr;
    std::string chosen_;
    QLabel* problems_;
};

} // namespace clyde::ui
