#include "ui/devices/device_panel.h"

#include "model/remote.h"
#include "model/text.h"
#include "ui/devices/property_view.h"
#include "ui/style/settings.h"
#include "ui/style/theme.h"

#include <QBoxLayout>
#include <QDialog>
#include <QInputDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace clyde::ui {

DevicePanel::DevicePanel()
    : tree_(new QTreeWidget), properties_(new PropertyView),
      problems_(makePlainLabel(tr("Looking for devices…")))
{
    tree_->setObjectName("deviceTree");
    tree_->setAccessibleName(tr("Devices"));
    tree_->setHeaderHidden(true);
    tree_->setIndentation(14);
    tree_->setFixedHeight(44);
    auto* compareButton = new QPushButton(tr("Compare all…"));
    connect(compareButton, &QPushButton::clicked, this, &DevicePanel::compare);
    auto* remoteButton = new QPushButton(tr("Add remote…"));
    remoteButton->setObjectName("addRemote");
    connect(remoteButton, &QPushButton::clicked, this, &DevicePanel::askForRemote);
    auto* doctorButton = new QPushButton(tr("Test the drivers…"));
    doctorButton->setObjectName("testDrivers");
    connect(doctorButton, &QPushButton::clicked, this, &DevicePanel::diagnose);
    problems_->setObjectName("deviceProblems");
    problems_->setWordWrap(true);
    problems_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 0, 0, 0);
    layout->addWidget(problems_);
    layout->addWidget(tree_);
    layout->addWidget(properties_, 1);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(remoteButton);
    buttons->addWidget(compareButton);
    layout->addLayout(buttons);
    layout->addWidget(doctorButton);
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
            platform = new QTreeWidgetItem(
                tree_, {toQt((device.host.empty() ? "" : device.host + ": ") + device.platform)});
            platform->setFlags(Qt::ItemIsEnabled);
        }
        auto* item = new QTreeWidgetItem(
            platform, {toQt(device.id().substr(device.id().rfind('/') + 1) + "  " + device.name)});
        item->setData(0, Qt::UserRole, toQt(device.id()));
        item->setToolTip(0, plainToolTip(toQt(device.name)));
    }
    tree_->expandAll();
    tree_->setFixedHeight(
        std::clamp(tree_->topLevelItemCount() + static_cast<int>(list.devices.size()), 2, 6) *
            std::max(tree_->sizeHintForRow(0), 16) +
        6);

    std::vector<std::string> problems;
    problems.reserve(list.problems.size());
    for (const Finding& problem : list.problems)
        problems.push_back(problem.message + ". " + problem.advice);
    say(join(problems, "\n\n"), true);
}

void DevicePanel::say(const std::string& text, bool isProblem)
{
    problems_->setText(toQt(text));
    problems_->setVisible(!text.empty());
    setTone(*problems_, isProblem ? Tone::Error : Tone::Dim);
}

void DevicePanel::askForRemote()
{
    QStringList recent = openSettings().value("devices/remotes").toStringList();
    bool isAccepted = false;
    const QString typed =
        QInputDialog::getItem(this, tr("Add remote"),
                              tr("A machine that your ssh reaches with a key, and that has "
                                 "clyde-worker:\n[user@]host[:port]"),
                              recent.isEmpty() ? QStringList("") : recent, 0, true, &isAccepted)
            .trimmed();
    if (!isAccepted || typed.isEmpty())
        return;
    try {
        const std::string host =
            parseRemote((typed.startsWith("ssh://") ? typed : "ssh://" + typed).toStdString())
                .value()
                .url();
        recent.removeAll(typed);
        openSettings().setValue("devices/remotes", QStringList(typed) + recent.mid(0, 11));
        say("Connecting to " + host + "…", false);
        emit remoteAdded(host);
    } catch (const Refusal& refusal) {
        say(refusal.what(), true);
    }
}

void DevicePanel::showChosen(const std::string& id)
{
    const QSignalBlocker blocker(tree_);
    for (QTreeWidgetItemIterator item(tree_); *item != nullptr; ++item)
        if ((*item)->data(0, Qt::UserRole).toString() == toQt(id))
            tree_->setCurrentItem(*item);

    chosen_ = id;
    if (const auto device = std::ranges::find(list_.devices, id, &Device::id);
        device != list_.devices.end())
        properties_->showDevices({*device});
}

void DevicePanel::showDevicesInFull(const DeviceList& list)
{
    list_ = list;
    showChosen(chosen_);
    if (comparison_ != nullptr)
        comparison_->showDevices(list_.devices);
}

void DevicePanel::diagnose()
{
    if (diagnosis_ == nullptr) {
        auto* window = new QDialog(this);
        window->setWindowTitle(tr("Drivers"));
        window->resize(760, 420);
        (new QVBoxLayout(window))->addWidget(diagnosis_ = new QPlainTextEdit);
        diagnosis_->setObjectName("diagnosis");
        diagnosis_->setAccessibleName(tr("What the drivers can do"));
        diagnosis_->setReadOnly(true);
    }
    showDiagnosis(tr("Trying a kernel on each device…"));
    diagnosis_->window()->show();
    diagnosis_->window()->raise();
    emit diagnosisWanted();
}

void DevicePanel::showDiagnosis(const QString& text)
{
    diagnosis_->setPlainText(text);
}

void DevicePanel::compare()
{
    if (comparison_ == nullptr) {
        auto* window = new QDialog(this);
        window->setObjectName("deviceComparison");
        window->setWindowTitle(tr("Devices"));
        window->resize(1000, 680);
        (new QVBoxLayout(window))->addWidget(comparison_ = new PropertyView);
        emit fullListWanted();
    }
    comparison_->showDevices(list_.devices);
    comparison_->window()->show();
    comparison_->window()->raise();
}

} // namespace clyde::ui
