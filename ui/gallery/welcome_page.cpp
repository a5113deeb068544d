#include "ui/gallery/welcome_page.h"

#include "ui/gallery/examples.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

namespace clyde::ui {

WelcomePage::WelcomePage(const QList<QAction*>& starts)
    : list_(makeList("welcomeList", tr("Recent files and examples")))
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusProxy(list_);
    auto* icon = new QLabel;
    icon->setPixmap(applicationIcon().pixmap(QSize(52, 52), devicePixelRatioF()));
    QLabel* title = makeParagraph("promise", Tone::Plain,
                                  tr("Open any kernel, press Run, write no host code."));
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.4);
    title->setFont(large);
    auto* buttons = new FlowLayout;
    for (QAction* action : starts)
        buttons->addWidget(
            makeButton("start", action->iconText(), [action] { action->trigger(); }));

    list_->setColumnCount(2);
    list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    wrapRows(*list_);
    large.setPointSizeF(font().pointSizeF());
    large.setBold(true);
    for (const QString& heading : {tr("Recent"), tr("Examples")}) {
        auto* group = new QTreeWidgetItem(list_, {heading});
        group->setFont(0, large);
        group->setFlags(Qt::ItemIsEnabled);
        group->setExpanded(true);
    }
    for (const Example& example : allExamples())
        (new QTreeWidgetItem(list_->topLevelItem(1), {example.title + "   ", example.summary}))
            ->setData(0, Qt::UserRole, example.name);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(20, 14, 12, 4);
    layout->setColumnStretch(1, 1);
    layout->addWidget(icon, 0, 0, 2, 1);
    layout->addWidget(title, 0, 1);
    layout->addLayout(buttons, 1, 1);
    layout->addWidget(list_, 2, 0, 1, 2);
    layout->setRowStretch(2, 1);
    onRowChosen(*list_, [this](const QTreeWidgetItem& item) {
        const QString chosen = item.data(0, Qt::UserRole).toString();
        if (item.parent() == list_->topLevelItem(1))
            emit exampleChosen(chosen);
        else if (item.parent() != nullptr)
            emit fileChosen(chosen);
    });
}

void WelcomePage::showRecent(const QStringList& paths)
{
    QTreeWidgetItem* group = list_->topLevelItem(0);
    qDeleteAll(group->takeChildren());
    for (const QString& path : paths.mid(0, 4))
        (new QTreeWidgetItem(group, {QFileInfo(path).fileName() + "   ", QFileInfo(path).path()}))
            ->setData(0, Qt::UserRole, path);
    group->setHidden(paths.isEmpty());
}

} // namespace clyde::ui
