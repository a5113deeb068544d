#include "ui/editor/editor_area.h"

#include "ui/editor/code_assistant.h"
#include "ui/editor/completer.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/find_bar.h"
#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QSplitter>
#include <QTabBar>

namespace clyde::ui {

EditorArea::EditorArea(EditorTabs& tabs, const LanguageService& language)
    : tabs_(tabs), findBar_(new FindBar(tabs)), side_(new QWidget),
      file_(makeChooser("secondFile", tr("File of the second view"), 10)),
      firstCaption_(makePlainLabel({})), caption_(new ElidedLabel("secondCaption"))
{
    firstCaption_->setObjectName("firstCaption");
    firstCaption_->setContentsMargins(panelMargin, 0, panelMargin, panelMargin);
    tabs.setCornerWidget(firstCaption_);
    firstCaption_->hide();
    caption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QLabel* caption : {firstCaption_, caption_})
        setTone(*caption, Tone::Link);
    file_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* bar = new QWidget;
    bar->setLayout(makeRow({file_, caption_,
                            makeIconButton("closeSplit", Symbol::Close, tr("Close the second view"),
                                           [this] { closeSecondView(); })},
                           1));
    bar->layout()->setContentsMargins(4, 0, 2, 0);
    bar->setFixedHeight(fontMetrics().height() + 14);
    makeColumn(*side_, 0)->addWidget(bar, 0, Qt::AlignTop);
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(&tabs);
    splitter->addWidget(side_);
    splitter->setSizes({1000, 1000});
    side_->hide();
    QBoxLayout* column = makeColumn(*this, 0);
    column->addWidget(splitter, 1);
    column->addWidget(findBar_);

    connect(&tabs, &EditorTabs::viewAdded, this, [this, &language](SourceEditor& view) {
        if (view.isLaunch())
            return;
        new Completer(view, language);
        connect(new CodeAssistant(view, language), &CodeAssistant::placeChosen, &tabs_,
                &EditorTabs::goToCurrent);
    });
    connect(&tabs, &EditorTabs::editorAdded, this, &EditorArea::listFiles);
    const auto forget = [this](const std::string& path) {
        if (second_ != nullptr && second_->path() == path)
            closeSecondView();
        listFiles();
    };
    connect(&tabs, &EditorTabs::editorClosed, this,
            [forget](const SourceEditor& editor) { forget(editor.path()); });
    connect(&tabs, &EditorTabs::renamed, this, forget);
    connect(file_, &QComboBox::activated, this, [this] {
        if (SourceEditor* editor = tabs_.find(file_->currentData().toString().toStdString()))
            showBeside(*editor).setFocus();
    });
}

EditorArea::~EditorArea()
{
    // Its editors would tell of each tab that goes, to panels that have gone.
    tabs_.blockSignals(true);
    delete second_;
}

void EditorArea::listFiles()
{
    if (second_ == nullptr)
        return;
    file_->clear();
    for (const SourceEditor* editor : tabs_.editors())
        file_->addItem(editor->fileName(), toQt(editor->path()));
    file_->setCurrentIndex(file_->findData(toQt(second_->path())));
}

SourceEditor& EditorArea::showBeside(SourceEditor& editor)
{
    if (second_ != nullptr && second_->path() == editor.path())
        return *second_;
    closeSecondView();
    second_ = tabs_.makeSecondView(editor);
    second_->setObjectName("secondView");
    static_cast<QBoxLayout*>(side_->layout())->addWidget(second_, 1);
    side_->show();
    listFiles();
    // So that the view knows its size before it is scrolled to a line.
    second_->show();
    layout()->activate();
    side_->layout()->activate();
    second_->setFirstVisibleLine(editor.firstVisibleLine());
    return *second_;
}

void EditorArea::closeSecondView()
{
    if (second_ == nullptr)
        return;
    second_->showExecution(0, {});
    if (second_->hasFocus() && tabs_.current() != nullptr)
        tabs_.current()->setFocus();
    delete std::exchange(second_, nullptr);
    caption_->clear();
    side_->hide();
}

void EditorArea::toggleSplit()
{
    if (second_ != nullptr)
        closeSecondView();
    else if (tabs_.current() != nullptr)
        showBeside(*tabs_.current()).setFocus();
}

void EditorArea::setCaptions(const QString& first, const QString& second)
{
    firstCaption_->setText(first);
    firstCaption_->setVisible(!first.isEmpty());
    caption_->setText(second);
}

} // namespace clyde::ui
