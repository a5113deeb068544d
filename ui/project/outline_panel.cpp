#include "ui/project/outline_panel.h"

#include "ui/editor/editor_tabs.h"
#include "ui/editor/language_service.h"
#include "ui/editor/source_editor.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QTreeWidget>

namespace clyde::ui {

OutlinePanel::OutlinePanel(const LanguageService& language, const EditorTabs& tabs,
                           const LaunchDocument& document)
    : language_(language), tabs_(tabs), document_(document),
      list_(makeList("outline", tr("Outline"))),
      hint_(makeHint(tr("The kernels, functions, types and macros of an OpenCL file appear here.")))
{
    list_->setFont(codeFont());
    list_->setUniformRowHeights(true);
    QBoxLayout* column = makeColumn(*this, 0);
    column->addWidget(hint_);
    column->addWidget(list_, 1);
    connect(&language, &LanguageService::indexed, this, &OutlinePanel::refresh);
    connect(&tabs, &QTabWidget::currentChanged, this, &OutlinePanel::refresh);
    connect(&document, &LaunchDocument::planned, this, &OutlinePanel::refresh);
    onRowChosen(*list_, [this](QTreeWidgetItem& item) {
        emit placeChosen(
            Location(places_.at(static_cast<std::size_t>(list_->indexOfTopLevelItem(&item)))));
    });
}

void OutlinePanel::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void OutlinePanel::refresh()
{
    using Kind = Declaration::Kind;
    if (!isVisible())
        return;
    const std::string file =
        tabs_.current() != nullptr ? language_.nameOf(tabs_.current()->path()) : "";
    const std::vector<const Declaration*> own = language_.index().outlineOf(file);
    const int place = list_->verticalScrollBar()->value();
    const int current = list_->currentIndex().row();
    list_->clear();
    places_.clear();
    for (const Declaration* declaration : own) {
        Symbol symbol = declaration->kind == Kind::Type ? Symbol::Type : Symbol::Macro;
        if (declaration->kind == Kind::Function)
            symbol = document_.kernelNamed(declaration->name) != nullptr ? Symbol::Run
                                                                         : Symbol::Function;
        auto* row = new QTreeWidgetItem(list_, {toQt(declaration->name)});
        row->setIcon(0, iconFor(symbol));
        row->setToolTip(0, plainToolTip(toQt(declaration->text)));
        places_.push_back(declaration->where);
    }
    list_->setCurrentItem(list_->topLevelItem(current));
    list_->verticalScrollBar()->setValue(place);
    hint_->setVisible(own.empty());
}

} // namespace clyde::ui
