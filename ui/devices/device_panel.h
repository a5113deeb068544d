#pragma once

#include "model/device.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace clyde::ui {

/// The platforms with their devices, and the properties of the chosen one.
class DevicePanel : public QWidget {
    Q_OBJECT
public:
    DevicePanel();

    void showDevices(const DeviceList& list);
    void showChosen(const std::string& id);

signals:
    void deviceChosen(const std::string& id);

private:
    DeviceList list_;
    QTreeWidget* tree_;
    QTreeWidget* properties_;
    QLabel* problems_;
};

} // namespace clyde::ui
