#pragma once

#include "model/device_table.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace clyde::ui {

/// The properties of one device, or of several side by side: grouped, searchable and copyable.
class PropertyView : public QWidget {
    Q_OBJECT

public:
    PropertyView();
    void showDevices(std::vector<Device> devices);

protected:
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeCopyButton();
    /// The rows that the search and the choice of differences leave.
    DeviceTable shownTable() const;
    void refresh();
    void addRow(QTreeWidgetItem* parent, const DeviceRow& row) const;

    std::vector<Device> devices_;
    QLineEdit* search_;
    QCheckBox* onlyDifferences_;
    QTreeWidget* tree_;
};

} // namespace clyde::ui
