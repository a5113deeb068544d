#include "ui/devices/property_view.h"

#include "data/stores/device_json.h"
#include "model/text.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>

#include <QToolButton>
#include <QTreeWidget>

namespace clyde::ui {

PropertyView::PropertyView()
    : search_(new QLineEdit), onlyDifferences_(new QCheckBox(tr("Only &differences"))),
      tree_(new QTreeWidget)
{
    search_->setObjectName("propertySearch");
    search_->setAccessibleName(tr("Search the properties"));
    search_->setPlaceholderText(tr("Search"));
    search_->setClearButtonEnabled(true);
    onlyDifferences_->setObjectName("onlyDifferences");
    onlyDifferences_->hide();
    tree_->setObjectName("deviceProperties");
    tree_->setAccessibleName(tr("Device properties"));
    tree_->setHeaderLabels({tr("Property"), tr("Value")});
    tree_->setIndentation(8);
    tree_->setAlternatingRowColors(true);
    tree_->header()->setSectionResizeMode(QHeaderView::Stretch);
    tree_->header()->setStretchLastSection(false);
    wrapRows(*tree_);

    auto* bar = new QHBoxLayout;
    bar->addWidget(search_, 1);
    bar->addWidget(onlyDifferences_);
    bar->addWidget(makeCopyButton());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(panelMargin, panelMargin, panelMargin, panelMargin);
    setFocusProxy(search_);
    layout->addLayout(bar);
    layout->addWidget(tree_);
    connect(search_, &QLineEdit::textChanged, this, &PropertyView::refresh);
    connect(onlyDifferences_, &QCheckBox::toggled, this, &PropertyView::refresh);
}

QWidget* PropertyView::makeCopyButton()
{
    QToolButton* button = makeMenuButton("copyProperties", Symbol::Copy, tr("Copy"));
    const auto add = [&](const char* name, const QString& title, auto text) {
        button->menu()
            ->addAction(title, this, [text] { QApplication::clipboard()->setText(toQt(text())); })
            ->setObjectName(name);
    };
    add("copyText", tr("As &text"),
        [this] { return plainText(shownTable(), 60 + 40 * devices_.size()); });
    add("copyMarkdown", tr("As &Markdown"), [this] { return markdownText(shownTable()); });
    add("copyJson", tr("All as &JSON"), [this] { return devicesAsJson(devices_); });
    return button;
}

void PropertyView::showDevices(std::vector<Device> devices)
{
    devices_ = std::move(devices);
    onlyDifferences_->setVisible(devices_.size() > 1);
    refresh();
}

void PropertyView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

DeviceTable PropertyView::shownTable() const
{
    const std::string wanted = lowercase(trim(search_->text().toStdString()));
    const bool needsDifference = onlyDifferences_->isChecked() && devices_.size() > 1;
    const auto matches = [&](const DeviceRow& row) {
        return contains(
            lowercase(join({row.group, row.title, row.name, join(row.cells, "\n")}, "\n")), wanted);
    };
    DeviceTable table = tabulate(devices_, DeviceDetail::All);
    for (DeviceRow& row : table.rows)
        std::erase_if(row.entries, [&](const DeviceRow& entry) {
            return !(matches(row) || matches(entry)) || (needsDifference && !entry.differs());
        });
    std::erase_if(table.rows, [&](const DeviceRow& row) {
        return (!matches(row) && row.entries.empty()) || (needsDifference && !row.differs());
    });
    return table;
}

void PropertyView::addRow(QTreeWidgetItem* parent, const DeviceRow& row) const
{
    auto* item = new QTreeWidgetItem(parent, {toQt(row.differs() ? "≠ " + row.title : row.title)});
    item->setToolTip(0, plainToolTip(toQt(row.name.empty() ? row.title : row.name)));
    int column = 0;
    for (const std::string& cell : row.cells) {
        item->setText(++column, toQt(cell));
        item->setToolTip(column, plainToolTip(toQt(cell)));
        item->setFont(column, codeFont());
        if (cell == "unavailable" || cell == "no" || cell == "none")
            item->setForeground(column, colorOf(Tone::Dim));
        if (row.differs())
            item->setBackground(column, colorOf(Fill::WarningLine));
    }
    for (const DeviceRow& entry : row.entries)
        addRow(item, entry);
    item->setFirstColumnSpanned(row.name.empty() && row.cells.size() == 1);
    item->setExpanded(!search_->text().isEmpty() || onlyDifferences_->isChecked());
}

void PropertyView::refresh()
{
    tree_->clear();
    QStringList headings{tr("Property")};
    for (const Device& device : devices_)
        headings << (devices_.size() > 1 ? toQt(device.id() + "  " + device.name) : tr("Value"));
    tree_->setColumnCount(static_cast<int>(headings.size()));
    tree_->setHeaderLabels(headings);
    tree_->header()->setSectionResizeMode(QHeaderView::Stretch);
    QTreeWidgetItem* group = nullptr;
    for (const DeviceRow& row : shownTable().rows) {
        if (group == nullptr || group->text(0) != toQt(row.group)) {
            group = new QTreeWidgetItem(tree_, {toQt(row.group)});
            QFont bold = font();
            bold.setBold(true);
            group->setFont(0, bold);
            group->setExpanded(true);
        }
        addRow(group, row);
    }
}

} // namespace clyde::ui
