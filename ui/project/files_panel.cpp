#include "ui/project/files_panel.h"

#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QTreeWidget>

namespace clyde::ui {

FilesPanel::FilesPanel(const Project& project)
    : project_(project), folder_(new ElidedLabel("projectFolder")),
      tree_(makeList("files", tr("Files"))), hint_(makeHint({}))
{
    setFocusProxy(tree_);
    tree_->setUniformRowHeights(true);
    tree_->setTextElideMode(Qt::ElideMiddle);
    tree_->setExpandsOnDoubleClick(false);
    QBoxLayout* row = makeRow(
        {folder_, makeButton("openFolder", tr("Open a folder…"), [this] { emit folderWanted(); })},
        0);
    row->setContentsMargins(panelMargin, panelMargin, panelMargin, panelMargin);
    QBoxLayout* column = makeColumn(*this, 0);
    column->addLayout(row);
    column->addWidget(hint_);
    column->addWidget(tree_, 1);
    onRowChosen(*tree_, [this](QTreeWidgetItem& item) {
        if (item.childCount() > 0)
            item.setExpanded(!item.isExpanded());
        else
            emit fileChosen(item.data(0, Qt::UserRole).toString().toStdString());
    });
    connect(&project, &Project::listed, this, &FilesPanel::refresh);
    refresh();
}

void FilesPanel::refresh()
{
    const Project::Listing& listing = project_.listing();
    folder_->setText(QFileInfo(project_.folder()).fileName());
    folder_->setToolTip(plainToolTip(project_.folder()));
    hint_->setText(listing.isWhole
                       ? tr("A folder's kernels, headers and launch files appear here.")
                       : tr("This folder is too large to list in full. Open one inside it."));
    hint_->setVisible(listing.files.empty() || !listing.isWhole);
    if (std::exchange(shown_, listing.files) == listing.files)
        return;
    QSet<QString> unfolded;
    for (QTreeWidgetItemIterator item(tree_); *item != nullptr; ++item)
        if ((*item)->isExpanded())
            unfolded << (*item)->data(0, Qt::UserRole).toString();
    tree_->clear();
    std::map<QString, QTreeWidgetItem*> folders{{"", tree_->invisibleRootItem()}};
    const std::function<QTreeWidgetItem*(const QString&)> folderOf = [&](const QString& name) {
        const QString above = name.section('/', 0, -2);
        if (!folders.contains(above)) {
            QTreeWidgetItem* item = folders[above] =
                new QTreeWidgetItem(folderOf(above), {above.section('/', -1)});
            item->setIcon(0, iconFor(Symbol::Folder));
            item->setData(0, Qt::UserRole, above);
            item->setExpanded(shown_.size() <= 40 || unfolded.contains(above));
        }
        return folders[above];
    };
    for (const ListedFile& file : shown_) {
        auto* item =
            new QTreeWidgetItem(folderOf(toQt(file.name)), {toQt(file.name).section('/', -1)});
        item->setIcon(0, iconFor(symbolOf(file.kind)));
        item->setToolTip(0, plainToolTip(toQt(file.name)));
        item->setData(0, Qt::UserRole, toQt(file.path));
    }
    tree_->setRootIsDecorated(folders.size() > 1);
    showCurrent(current_);
}

void FilesPanel::showCurrent(const std::string& path)
{
    current_ = path;
    const QModelIndexList rows =
        tree_->model()->match(tree_->model()->index(0, 0), Qt::UserRole, toQt(path), 1,
                              Qt::MatchExactly | Qt::MatchRecursive);
    tree_->setCurrentIndex(rows.value(0));
}

} // namespace clyde::ui
