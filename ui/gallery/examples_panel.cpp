#include "ui/gallery/examples_panel.h"

#include "ui/gallery/examples.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QTreeWidget>

namespace clyde::ui {

void ExamplesPanel::showEvent(QShowEvent* /*event*/)
{
    if (layout() != nullptr)
        return;
    QTreeWidget* list = makeList("exampleList", tr("Examples"));
    wrapRows(*list);
    list->setIndentation(20);
    list->setExpandsOnDoubleClick(false);
    for (const Example& example : allExamples()) {
        auto* row = new QTreeWidgetItem(list, {example.title});
        row->setIcon(0, iconFor(Symbol::Kernel));
        row->setData(0, Qt::UserRole, example.name);
        row->setToolTip(0, plainToolTip(example.summary));
    }
    onRowChosen(*list, [this](const QTreeWidgetItem& row) {
        emit exampleChosen(row.data(0, Qt::UserRole).toString());
    });
    makeColumn(*this, 0)->addWidget(list);
    setFocusProxy(list);
    list->show();
}

} // namespace clyde::ui
