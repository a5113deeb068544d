#include "ui/launch/launch_panel.h"

#include "ui/editor/source_editor.h"
#include "ui/launch/argument_model.h"
#include "ui/launch/argument_table.h"
#include "ui/launch/bindings_model.h"
#include "ui/launch/controls_form.h"
#include "ui/launch/launch_book.h"
#include "ui/launch/options_form.h"
#include "ui/launch/reference_form.h"
#include "ui/launch/work_size_form.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QStackedWidget>

namespace clyde::ui {

LaunchPanel::LaunchPanel(LaunchBook& book, LaunchDocument& document)
    : Panel("LaunchDock", tr("Launch")), book_(book), document_(document),
      references_(new ReferenceForm(document)), controls_(new ControlsForm(document))
{
    addCommands();
    addGuardedPage(makeStepPage(), tr("Launch"));
    addGuardedPage(controls_, tr("Controls"));
    addGuardedPage(references_, tr("Reference"));
    addGuardedPage(makeSharedPage(), tr("Shared"));
    addGuardedPage(new OptionsForm(document), tr("Options"));
    setCornerWidget(makeChooserRow());
    followControls();
}

/// Turns to the controls when there is a new one, and away from them when there is none.
void LaunchPanel::followControls()
{
    connect(&document_, &LaunchDocument::changed, this, [this, known = std::size_t{0}]() mutable {
        const std::size_t count = document_.launch().controls.size();
        if (count > known)
            turnTo(controls_->parentWidget());
        else if (count == 0 && known > 0 && currentPage() == controls_->parentWidget())
            turnTo(findChild<QWidget*>("stepPage")->parentWidget());
        known = count;
    });
}

void LaunchPanel::addCommands()
{
    const auto add = [this](const char* name, const QString& title, const char* keys,
                            auto command) {
        auto* action = new QAction(title, this);
        action->setObjectName(name);
        action->setShortcut(QKeySequence(keys));
        connect(action, &QAction::triggered, this, command);
        commands_ << action;
    };
    add("saveLaunch", tr("&Save the launch"), "Ctrl+Alt+S", [this] { emit saveRequested(false); });
    add("saveLaunchAs", tr("Save the launch &under another name…"), "",
        [this] { emit saveRequested(true); });
    add("editLaunch", tr("Edit the launch as &text"), "", [this] { emit textRequested(); });
    add("newLaunch", tr("&New launch, from guesses"), "", [this] { book_.startAfresh(); });
    add("addStep", tr("&Add a step that takes the last one's result"), "", [this] {
        document_.addStep();
        goToWidget(findChild<QComboBox*>("stepKernel"));
    });
    add("chooseReference", tr("Compare a result with a &reference…"), "", [this] {
        bringIntoView(references_);
        references_->askForFile();
    });
}

void LaunchPanel::addGuardedPage(QWidget* page, const QString& title)
{
    auto* stack = new QStackedWidget;
    QLabel* reason = makeHint({});
    stack->addWidget(page);
    stack->addWidget(reason);
    addPage(stack, title);
    const auto refresh = [this, stack, reason] {
        const std::optional<Finding>& problem = document_.contents().problem;
        if (problem)
            reason->setText(tr("Mend line %1 of %2: %3")
                                .arg(std::max(problem->where.line, 1U))
                                .arg(QFileInfo(toQt(document_.contents().file)).fileName(),
                                     toQt(problem->message)));
        else
            reason->setText(tr("Open a kernel, and its sizes and arguments appear here."));
        setTone(*reason, problem ? Tone::Error : Tone::Dim);
        stack->setCurrentIndex(problem || document_.launch().source.empty() ? 1 : 0);
    };
    connect(&document_, &LaunchDocument::changed, stack, refresh);
    refresh();
}

QWidget* LaunchPanel::makeChooserRow()
{
    QComboBox* launches = makeChooser("launches", tr("The launches of this file"), 8);
    QToolButton* save =
        makeIconButton("saveLaunchButton", Symbol::Save, tr("Save the launch (Ctrl+Alt+S)"),
                       [this] { emit saveRequested(false); });
    save->setText(tr("Save"));
    save->setToolButtonStyle(Qt::ToolButtonTextOnly);
    QToolButton* more = makeMenuButton("launchCommands", Symbol::More, tr("More for this launch"));
    more->menu()->addActions(commands_.mid(1));
    const auto names = std::make_shared<std::vector<LaunchName>>();
    connect(launches, &QComboBox::activated, this, [this, names](int index) {
        book_.turnTo(LaunchName(names->at(static_cast<std::size_t>(index))));
    });
    connect(&book_, &LaunchBook::namesChanged, this, [=, this] {
        const bool isUnsaved = book_.editor() == nullptr || book_.editor()->isUnsaved();
        QStringList titles;
        for (const LaunchName& name : * names = book_.names())
            titles << (name.file.empty() ? tr("%1 (no file)").arg(toQt(name.kernel)).trimmed()
                                         : QFileInfo(toQt(name.file)).fileName() +
                                               (name == book_.current() && isUnsaved ? " •" : ""));
        setChoices(*launches, titles,
                   static_cast<int>(std::ranges::find(*names, book_.current()) - names->begin()));
        save->setEnabled(isUnsaved);
    });
    auto* row = new QWidget;
    row->setLayout(makeRow({launches, save, more}, 0));
    row->layout()->setSpacing(2);
    row->setMaximumWidth(320);
    return row;
}

QWidget* LaunchPanel::makeStepBar()
{
    QComboBox* steps = makeChooser("steps", tr("Step"), 10);
    QComboBox* kernels = makeChooser("stepKernel", tr("The kernel of this step"), 10);
    QToolButton* earlier =
        makeIconButton("stepEarlier", Symbol::Earlier, tr("Run this step earlier"), [this] {
            document_.moveStep(document_.stepIndex(), document_.stepIndex() - 1);
        });
    auto* bar = new QWidget;
    bar->setLayout(makeRow({steps, kernels, earlier,
                            makeIconButton("removeStep", Symbol::Remove, tr("Remove this step"),
                                           [this] { document_.removeStep(); })},
                           0));
    connect(steps, &QComboBox::activated, this,
            [this](int index) { document_.selectStep(static_cast<std::size_t>(index)); });
    connect(kernels, &QComboBox::textActivated, this,
            [this](const QString& name) { document_.setStepKernel(name.toStdString()); });
    connect(&document_, &LaunchDocument::changed, this, [=, this] {
        const std::vector<Step>& all = document_.launch().steps;
        QStringList titles;
        for (const Step& step : all)
            titles << tr("Step %1 of %2: %3")
                          .arg(titles.size() + 1)
                          .arg(all.size())
                          .arg(toQt(step.kernel));
        setChoices(*steps, titles, static_cast<int>(document_.stepIndex()));
        listKernels(*kernels, document_);
        earlier->setEnabled(document_.stepIndex() > 0);
        bar->setVisible(all.size() > 1);
    });
    return bar;
}

QWidget* LaunchPanel::makeStepPage()
{
    auto* page = new QWidget;
    QBoxLayout* column = makeColumn(*page);
    page->setObjectName("stepPage");
    auto* arguments = new ArgumentTable(document_);
    column->addWidget(makeStepBar());
    column->addWidget(new WorkSizeForm(document_));
    column->addWidget(arguments, 1);
    // Under the table, whose rows then stay where the pointer is.
    column->addWidget(new StepMessage(document_, arguments->arguments()));
    return page;
}

QWidget* LaunchPanel::makeSharedPage()
{
    auto* page = new QWidget;
    QBoxLayout* column = makeColumn(*page);
    column->addWidget(
        makeParagraph("sharedHelp", Tone::Dim,
                      tr("A buffer lives from step to step: give its name as an argument. A "
                         "variable can be used in any size or value.")));
    QBoxLayout* tables =
        makeRow({makeBindingTable("sharedBuffers", document_, &Launch::buffers, tr("Buffer")),
                 makeBindingTable("variables", document_, &Launch::variables, tr("Variable"))});
    tables->setStretch(0, 3);
    tables->setStretch(1, 2);
    column->addLayout(tables, 1);
    return page;
}

void listKernels(QComboBox& chooser, const LaunchDocument& document)
{
    QStringList names;
    for (const Signature& kernel : document.plan().program.kernels)
        names << toQt(kernel.name);
    setChoices(chooser, names,
               document.kernel() != nullptr
                   ? static_cast<int>(names.indexOf(toQt(document.kernel()->name)))
                   : -1);
}

} // namespace clyde::ui
