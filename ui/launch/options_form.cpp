#include "ui/launch/options_form.h"

#include "model/text.h"
#include "ui/launch/bindings_model.h"
#include "ui/launch/launch_document.h"
#include "ui/launch/launch_field.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <filesystem>

namespace clyde::ui {
namespace {

namespace fs = std::filesystem;

std::string includesOf(const Launch& launch)
{
    return join(mapped(launch.includes,
                       [&](const std::string& folder) {
                           return fs::absolute(folder)
                               .lexically_proximate(fs::path(launch.source).parent_path())
                               .string();
                       }),
                "; ");
}

void setIncludes(Launch& launch, const std::string& text)
{
    launch.includes.clear();
    for (const std::string& folder : split(text, ';'))
        if (!trim(folder).empty())
            launch.includes.push_back(fs::path(launch.source).parent_path() / trim(folder));
}

QComboBox* makeDeepGroupsChooser(LaunchDocument& document)
{
    QComboBox* groups =
        makeChooser("deepGroups", QObject::tr("The groups that the deep check runs"), 8);
    // In the order of `DeepGroups`.
    setChoices(*groups,
               {QObject::tr("All groups, if few"), QObject::tr("All groups"),
                QObject::tr("First and last group")},
               0);
    QObject::connect(groups, &QComboBox::activated, groups, [&](int index) {
        document.edit([&](Launch& launch) { launch.deepGroups = static_cast<DeepGroups>(index); });
    });
    QObject::connect(&document, &LaunchDocument::changed, groups, [&, groups] {
        groups->setCurrentIndex(static_cast<int>(document.launch().deepGroups));
    });
    return groups;
}

QCheckBox* makeOnceSwitch(LaunchDocument& document)
{
    auto* once = new QCheckBox(QObject::tr("Step runs in the first frame only"));
    once->setObjectName("once");
    QObject::connect(once, &QCheckBox::clicked, once, [&](bool isOn) {
        document.edit(
            [&](Launch& launch) { launch.steps.at(document.stepIndex()).runsOnce = isOn; });
    });
    QObject::connect(&document, &LaunchDocument::changed, once,
                     [&, once] { once->setChecked(document.step().runsOnce); });
    return once;
}

} // namespace

OptionsForm::OptionsForm(LaunchDocument& document)
{
    auto* form = new QFormLayout;
    form->setVerticalSpacing(3);
    const auto add = [&](const char* name, const QString& title, const QString& placeholder,
                         auto read, auto write) {
        QLineEdit* field = makeField(name, title, placeholder);
        form->addRow(title, field);
        bindField(*field, document, read, write);
    };
    add("includes", tr("Include folders"), tr("e.g. inc; ../lib"), includesOf, setIncludes);
    add("options", tr("Compiler"), tr("e.g. -cl-std=CL2.0"), &Launch::options,
        [](Launch& launch, const std::string& text) { launch.options = text; });
    add(
        "timeout", tr("Time limit (s)"), "10",
        [](const Launch& launch) {
            return launch.timeoutSeconds ? toText(*launch.timeoutSeconds) : "";
        },
        [](Launch& launch, const std::string& text) {
            launch.timeoutSeconds = positiveNumberIn(text);
        });
    form->addRow(tr("Deep check"), makeDeepGroupsChooser(document));
    add(
        "frames", tr("Frames"), "1", [](const Launch& launch) { return launch.frames.text; },
        [](Launch& launch, const std::string& text) {
            launch.frames = {"frames", text};
        });
    add(
        "swaps", tr("Swap after each"), tr("e.g. src, dst"),
        [](const Launch& launch) { return swapsText(launch.swaps); },
        [](Launch& launch, const std::string& text) { launch.swaps = swapsIn(text); });
    add(
        "offset", tr("Step's offset"), "0",
        [&](const Launch& launch) {
            return join(launch.steps.at(document.stepIndex()).offset, ", ");
        },
        [&](Launch& launch, const std::string& text) {
            launch.steps.at(document.stepIndex()).offset = splitSizes(text);
        });
    add(
        "repeat", tr("Step's repeats"), "1",
        [&](const Launch& launch) { return launch.steps.at(document.stepIndex()).repeat; },
        [&](Launch& launch, const std::string& text) {
            launch.steps.at(document.stepIndex()).repeat = text;
        });
    form->addRow(makeOnceSwitch(document));

    QBoxLayout* row =
        makeRow({makeBindingTable("defines", document, &Launch::defines, tr("Define"))});
    row->addLayout(form, 3);
    row->setStretch(0, 2);
    row->setContentsMargins(panelMargin, panelMargin, panelMargin, panelMargin);
    setLayout(row);
}

} // namespace clyde::ui
