#include "ui/devices/device_panel.h"

#include "model/text.h"
#include "ui/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

namespace clyde::ui {

DevicePanel::DevicePanel()
    : tree_(new QTreeWidget), properties_(new QTreeWidget),
      problems_(makePlainLabel(tr("Looking for devices…")))
{
    tree_->setObjectName("deviceTree");
    tree_->setAccessibleName(tr("Devices"));
    tree_->setHeaderHidden(true);
    tree_->setIndentation(14);
    tree_->setMaximumHeight(90);
    properties_->setObjectName("deviceProperties");
    properties_->setAccessibleName(tr("Device properties"));
    properties_->setHeaderLabels({tr("Property"), tr("Value")});
    properties_->setIndentation(0);
    properties_->setAlternatingRowColors(true);
    properties_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    properties_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    problems_->setObjectName("deviceProblems");
    problems_->setWordWrap(true);
    problems_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 0, 0, 0);
    layout->addWidget(problems_);
    layout->addWidget(tree_);
    layout->addWidget(properties_, 1);
    connect(tree_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr && item->parent() != nullptr)
            emit deviceChosen(item->data(0, Qt::UserRole).toString().toStdString());
    });
}

void DevicePanel::showDevices(const DeviceList& list)
{
    list_ = list;
    tree_->clear();
    QTreeWidgetItem* platform = nullptr;
    for (const Device& device : list.devices) {
        if (device.index == 0) {
            platform = new QTreeWidgetItem(tree_, {toQt(device.platform)});
            platform->setFlags(Qt::ItemIsEnabled);
        }
        auto* item = new QTreeWidgetItem(platform, {toQt(device.id() + "  " + device.name)});
        item->setData(0, Qt::UserRole, toQt(device.id()));
        item->setToolTip(0, plainToolTip(toQt(device.name)));
    }
    tree_->expandAll();

    std::vector<std::string> problems;
    problems.reserve(list.problems.size());
    for (const Finding& problem : list.problems)
        problems.push_back(problem.message + ". " + problem.advice);
    problems_->setText(toQt(join(problems, "\n\n")));
    problems_->setVisible(!problems.empty());
    setTextColor(*problems_, errorColor());
}

void DevicePanel::showChosen(const std::string& id)
{
    const QSignalBlocker blocker(tree_);
    for (QTreeWidgetItemIterator item(tree_); *item != nullptr; ++item)
        if ((*item)->data(0, Qt::UserRole).toString() == toQt(id))
            tree_->setCurrentItem(*item);

    properties_->clear();
    const auto device = std::ranges::find(list_.devices, id, &Device::id);
    if (device == list_.devices.end())
        return;
    for (const Property& property : device->properties) {
        auto* row = new QTreeWidgetItem(properties_, {toQt(property.title), toQt(property.text)});
        row->setToolTip(0, toQt(property.name));
        row->setToolTip(1, plainToolTip(toQt(property.text)));
    }
}

} // namespace clyde::ui
