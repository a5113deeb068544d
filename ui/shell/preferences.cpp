#include "ui/shell/preferences.h"

#include "ui/editor/editor_tabs.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSettings>
#include <QSpinBox>

namespace clyde::ui {
namespace {

void addEditorRows(QFormLayout& form, EditorTabs& tabs)
{
    const int usualSize = codeFont().pointSize();
    auto* size = new QSpinBox;
    size->setObjectName("fontSize");
    size->setRange(usualSize - 5, usualSize + 20);
    size->setValue(usualSize + tabs.look().zoom);
    form.addRow(QObject::tr("&Size of the code, in points"), size);
    auto* indent = new QSpinBox;
    indent->setObjectName("indent");
    indent->setRange(1, 16);
    indent->setValue(tabs.look().indent);
    form.addRow(QObject::tr("Spaces in an &indent"), indent);
    auto* wraps = new QCheckBox(QObject::tr("&Wrap long lines"));
    wraps->setChecked(tabs.look().wraps);
    form.addRow(wraps);
    const auto apply = [=, &tabs] {
        tabs.setLook({size->value() - usualSize, indent->value(), wraps->isChecked()});
    };
    QObject::connect(size, &QSpinBox::valueChanged, &tabs, apply);
    QObject::connect(indent, &QSpinBox::valueChanged, &tabs, apply);
    QObject::connect(wraps, &QCheckBox::toggled, &tabs, apply);
}

} // namespace

void showPreferences(QWidget& window, EditorTabs& tabs, const QList<QAction*>& themes,
                     const QList<QAction*>& switches)
{
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("preferences");
    dialog->setWindowTitle(QObject::tr("Preferences"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(16, 16, 16, 12);
    QComboBox* theme = makeChooser("theme", QObject::tr("Theme"), 14);
    for (const QAction* action : themes) {
        theme->addItem(action->iconText());
        if (action->isChecked())
            theme->setCurrentIndex(theme->count() - 1);
    }
    QObject::connect(theme, &QComboBox::activated, theme,
                     [themes](int index) { themes.at(index)->trigger(); });
    form->addRow(QObject::tr("&Theme"), theme);
    addEditorRows(*form, tabs);
    for (QAction* action : switches) {
        auto* box = new QCheckBox(action->iconText());
        box->setChecked(action->isChecked());
        QObject::connect(box, &QCheckBox::toggled, action, &QAction::setChecked);
        form->addRow(box);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    form->addRow(buttons);
    dialog->open();
}

void restoreEditorLook(EditorTabs& tabs, const QSettings& settings)
{
    const EditorTabs::Look usual;
    tabs.setLook({settings.value("editor/zoom").toInt(),
                  std::clamp(settings.value("editor/indent", usual.indent).toInt(), 1, 16),
                  settings.value("editor/wraps", usual.wraps).toBool()});
}

void saveEditorLook(const EditorTabs& tabs, QSettings& settings)
{
    settings.setValue("editor/zoom", tabs.look().zoom);
    settings.setValue("editor/indent", tabs.look().indent);
    settings.setValue("editor/wraps", tabs.look().wraps);
}

} // namespace clyde::ui
