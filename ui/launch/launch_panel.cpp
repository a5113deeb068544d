#include "ui/launch/launch_panel.h"

#include "ui/launch/argument_model.h"
#include "ui/launch/argument_table.h"
#include "ui/launch/bindings_model.h"
#include "ui/launch/launch_document.h"
#include "ui/launch/options_form.h"
#include "ui/launch/work_size_form.h"
#include "ui/style/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace clyde::ui {

LaunchPanel::LaunchPanel(LaunchDocument& document) : document_(document)
{
    setDocumentMode(true);
    addTab(makeStepPage(), tr("Step"));
    addTab(makeSharedPage(), tr("Shared"));
    addTab(new OptionsForm(document), tr("Options"));
}

QLayout* LaunchPanel::makeStepBar()
{
    auto* bar = new QHBoxLayout;
    bar->setSpacing(2);
    auto* steps = new QComboBox;
    steps->setObjectName("steps");
    steps->setAccessibleName(tr("Step"));
    steps->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    bar->addWidget(steps, 1);
    connect(steps, &QComboBox::activated, this,
            [this](int index) { document_.selectStep(static_cast<std::size_t>(index)); });

    const auto addButton = [&](const char* name, const QString& text, const QString& tip,
                               auto action) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(text);
        button->setToolTip(tip);
        button->setAccessibleName(tip);
        bar->addWidget(button);
        connect(button, &QToolButton::clicked, this, action);
        return button;
    };
    addButton("addStep", "+", tr("Add a step that takes the last one's result"),
              [this] { document_.addStep(); });
    auto* remove =
        addButton("removeStep", "−", tr("Remove this step"), [this] { document_.removeStep(); });
    auto* earlier = addButton("stepEarlier", "↑", tr("Run this step earlier"), [this] {
        document_.moveStep(document_.stepIndex(), document_.stepIndex() - 1);
    });

    connect(&document_, &LaunchDocument::changed, this, [=, this] {
        const std::vector<Step>& all = document_.launch().steps;
        steps->clear();
        for (std::size_t i = 0; i < all.size(); ++i)
            steps->addItem(tr("Step %1 of %2: %3")
                               .arg(i + 1)
                               .arg(all.size())
                               .arg(toQt(all[i].kernel.empty() && i < document_.plan().steps.size()
                                             ? document_.plan().steps[i].kernel
                                             : all[i].kernel)));
        steps->setCurrentIndex(static_cast<int>(document_.stepIndex()));
        remove->setEnabled(all.size() > 1);
        earlier->setEnabled(document_.stepIndex() > 0);
    });
    return bar;
}

QWidget* LaunchPanel::makeStepPage()
{
    auto* arguments = new ArgumentTable(document_);
    QLabel* problem = makePlainLabel({});
    problem->setObjectName("argumentProblem");
    problem->setWordWrap(true);
    setTone(*problem, Tone::Error);
    connect(&document_, &LaunchDocument::changed, this, [=] {
        problem->setText(arguments->arguments().firstProblem());
        problem->setVisible(!problem->text().isEmpty());
    });

    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(4, 6, 6, 4);
    layout->addLayout(makeStepBar());
    layout->addWidget(new WorkSizeForm(document_));
    layout->addWidget(arguments, 1);
    layout->addWidget(problem);
    return page;
}

QWidget* LaunchPanel::makeSharedPage()
{
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(4, 6, 6, 4);
    QLabel* help =
        makePlainLabel(tr("A buffer lives from step to step: give its name as an argument. A "
                          "variable can be used in any size or value."));
    help->setWordWrap(true);
    setTone(*help, Tone::Dim);
    layout->addWidget(help);
    for (const auto& [name, title, member] :
         {std::tuple("sharedBuffers", tr("Buffer"), &Launch::buffers),
          std::tuple("variables", tr("Variable"), &Launch::variables)}) {
        auto* table = new QTableView;
        table->setObjectName(name);
        table->setAccessibleName(title);
        table->setModel(new BindingsModel(document_, member, title, table));
        styleBindingTable(*table);
        layout->addWidget(table);
    }
    return page;
}

} // namespace clyde::ui
