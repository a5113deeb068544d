#include "ui/devices/device_panel.h"

#include "model/remote.h"
#include "model/text.h"
#include "ui/devices/property_view.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QInputDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace clyde::ui {

DevicePanel::DevicePanel()
    : tree_(makeList("deviceTree", tr("Devices"))),
      problems_(makeParagraph("deviceProblems", Tone::Dim, tr("Looking for devices…")))
{
    setFocusProxy(tree_);
    wrapRows(*tree_);
    tree_->setIndentation(6);
    QBoxLayout* column = makeColumn(*this);
    column->addWidget(problems_);
    column->addWidget(tree_, 1);
    for (const auto& [name, title, command] :
         {std::tuple("describeDevice", tr("&Properties of the device"), &DevicePanel::describe),
          {"compareDevices", tr("&Compare all devices"), &DevicePanel::compare},
          {"addRemote", tr("&Add a remote machine…"), &DevicePanel::askForRemote},
          {"testDrivers", tr("&Test the drivers"), &DevicePanel::diagnose}}) {
        auto* action = commands_.emplace_back(new QAction(title, this));
        connect(action, &QAction::triggered, this, command);
        column->addWidget(
            makeButton(name, QString(title).remove('&'), [action] { action->trigger(); }));
    }
    connect(tree_, &QTreeWidget::itemActivated, this, &DevicePanel::describe);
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
        item->setIcon(0, iconFor(Symbol::Device));
        item->setData(0, Qt::UserRole, toQt(device.id()));
        item->setToolTip(0, plainToolTip(toQt(device.name)));
    }
    tree_->expandAll();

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
        device != list_.devices.end() && properties_ != nullptr)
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
    if (diagnosis_ == nullptr)
        diagnosis_ = makeTextPage("diagnosis", tr("What the drivers can do"));
    showDiagnosis(tr("Trying a kernel on each device…"));
    emit pageOpened(diagnosis_, tr("Drivers"));
    emit diagnosisWanted();
}

void DevicePanel::showDiagnosis(const QString& text)
{
    diagnosis_->setPlainText(text);
}

void DevicePanel::compare()
{
    if (comparison_ == nullptr) {
        comparison_ = new PropertyView;
        comparison_->setObjectName("deviceComparison");
        emit fullListWanted();
    }
    comparison_->showDevices(list_.devices);
    emit pageOpened(comparison_, tr("All devices"));
}

void DevicePanel::describe()
{
    if (properties_ == nullptr)
        properties_ = new PropertyView;
    showChosen(chosen_);
    emit pageOpened(properties_, tr("Device"));
}

} // namespace clyde::ui
