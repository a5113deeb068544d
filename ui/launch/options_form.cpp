#include "ui/launch/options_form.h"

#include "model/text.h"
#include "ui/launch/argument_table.h"
#include "ui/launch/bindings_model.h"
#include "ui/launch/launch_document.h"
#include "ui/style/theme.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <filesystem>

namespace clyde::ui {
namespace {

struct Option {
    const char* name;
    const char* title;
    const char* placeholder;
    std::string (*read)(const Launch&);
    void (*write)(Launch&, const std::string&);
};

void setIncludes(Launch& launch, const std::string& text)
{
    launch.includes.clear();
    for (const std::string& folder : split(text, ';'))
        if (!trim(folder).empty())
            launch.includes.push_back(std::filesystem::path(launch.source).parent_path() /
                                      trim(folder));
}

void setTimeLimit(Launch& launch, const std::string& text)
{
    const double seconds =
        toDouble(parseNumber(replaceAll(std::string(trim(text)), ",", ".")).value_or(0.0));
    launch.timeoutSeconds = seconds > 0 && seconds < 1e18 ? std::optional(seconds) : std::nullopt;
}

constexpr std::array launchOptions{
    Option{"includes", "Include", "folders, parted by ;",
           [](const Launch& launch) { return join(launch.includes, "; "); }, setIncludes},
    Option{"options", "Compiler", "-cl-fast-relaxed-math",
           [](const Launch& launch) { return launch.options; },
           [](Launch& launch, const std::string& text) { launch.options = text; }},
    Option{"timeout", "Time limit (s)", "10; 300 for the deep check",
           [](const Launch& launch) {
               return launch.timeoutSeconds ? toText(*launch.timeoutSeconds) : "";
           },
           setTimeLimit},
};

} // namespace

OptionsForm::OptionsForm(LaunchDocument& document)
{
    auto* form = new QFormLayout(this);
    for (const Option& option : launchOptions) {
        auto* field = new QLineEdit;
        field->setObjectName(option.name);
        field->setPlaceholderText(tr(option.placeholder));
        form->addRow(tr(option.title), field);
        connect(field, &QLineEdit::textEdited, this, [&](const QString& text) {
            document.edit([&](Launch& launch) { option.write(launch, text.toStdString()); });
        });
        connect(&document, &LaunchDocument::changed, field, [&, field] {
            if (!field->hasFocus() || !field->isModified())
                field->setText(toQt(option.read(document.launch())));
        });
    }
    auto* groups = new QComboBox;
    groups->setObjectName("deepGroups");
    // In the order of `DeepGroups`.
    groups->addItems(
        {tr("All groups, if they are few"), tr("All groups"), tr("The first and the last group")});
    form->addRow(tr("Deep check"), groups);
    connect(groups, &QComboBox::activated, this, [&](int index) {
        document.edit([&](Launch& launch) { launch.deepGroups = static_cast<DeepGroups>(index); });
    });
    connect(&document, &LaunchDocument::changed, groups, [&, groups] {
        groups->setCurrentIndex(static_cast<int>(document.launch().deepGroups));
    });

    auto* defines = new QTableView;
    defines->setObjectName("defines");
    defines->setAccessibleName(tr("Defines"));
    defines->setModel(new BindingsModel(document, &Launch::defines, tr("Define"), this));
    styleBindingTable(*defines);
    form->addRow(defines);
}

} // namespace clyde::ui
