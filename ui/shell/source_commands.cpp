#include "language/name_uses.h"
#include "model/text.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/project/search_panel.h"
#include "ui/shell/shell.h"
#include "ui/shell/status_bar.h"
#include "ui/style/widgets.h"

#include <QInputDialog>
#include <QMainWindow>
#include <QMenu>

namespace clyde::ui {
namespace {

NameQuestion questionAtCursor(Shell& shell, const SourceEditor& editor)
{
    shell.workbench.book().catchUp();
    const auto [line, column] = editor.placeOf(editor.cursor());
    NameQuestion asked{shell.workbench.question(), line, column, shell.project.listing().files};
    asked.question.mayGuess = true;
    // The launch file may lie outside the project's folder.
    if (const std::string& file = shell.workbench.document().contents().file; !file.empty())
        asked.project.push_back({file, {}, FileKind::Launch});
    return asked;
}

void listUses(Shell& shell, SourceEditor& editor)
{
    shell.workbench.language().perform([&shell, asked = questionAtCursor(shell, editor)](
                                           Inspector& inspector) {
        return [&shell, uses = findUses(inspector, asked)] { shell.panels.search->showUses(uses); };
    });
}

void applyRenaming(Shell& shell, const Renaming& renaming)
{
    // No file is changed unless all can be opened.
    try {
        for (const auto& [file, edits] : renaming.edits)
            shell.tabs.hold(file);
    } catch (const Refusal& refusal) {
        return showProblem(&shell.window, QMenu::tr("Not renamed"), refusal.what());
    }
    QWidget* front = shell.tabs.currentWidget();
    if (shell.workbench.document().contents().file.empty())
        shell.workbench.document().edit([&](Launch& launch) { launch = renaming.applyTo(launch); });
    for (const auto& [file, edits] : renaming.edits) {
        SourceEditor& editor = shell.tabs.hold(file);
        // A tab shows that it waits to be saved. For the current launch, its panel does.
        if (&editor != shell.workbench.book().editor())
            shell.tabs.openBehind(file);
        editor.applyEdits(edits);
    }
    shell.workbench.book().catchUp();
    front->setFocus();
    shell.status->say(QMenu::tr("Renamed %1 to %2 in %3")
                          .arg(toQt(renaming.declaration.name), toQt(renaming.name),
                               toQt(counted(renaming.edits.size(), "file"))));
}

void askForName(Shell& shell, SourceEditor& editor)
{
    const QString old = toQt(editor.wordAt(editor.cursor()).text);
    if (!isIdentifier(old.toStdString()))
        return shell.status->say(QMenu::tr("Put the cursor on the name to rename"));
    auto* dialog = new QInputDialog(&editor);
    dialog->setWindowTitle(QMenu::tr("Rename"));
    dialog->setLabelText(QMenu::tr("New name for %1:").arg(old));
    dialog->setTextValue(old);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QInputDialog::textValueSelected, &editor, [&](const QString& typed) {
        shell.workbench.language().perform(
            [&shell, asked = questionAtCursor(shell, editor),
             name = typed.trimmed().toStdString()](Inspector& inspector) {
                return [&shell, renaming = rename(inspector, asked, name)] {
                    applyRenaming(shell, renaming);
                };
            });
    });
    dialog->open();
}

void formatText(Shell& shell, SourceEditor& editor)
{
    std::optional<std::array<unsigned, 2>> lines;
    if (editor.hasSelectedText())
        lines = {
            editor.placeOf(editor.SendScintilla(QsciScintilla::SCI_GETSELECTIONSTART)).first,
            editor.placeOf(editor.SendScintilla(QsciScintilla::SCI_GETSELECTIONEND) - 1).first};
    shell.workbench.language().perform(
        [&shell, path = editor.path(), text = editor.utf8(), lines](Inspector& inspector) {
            return [&shell, path, edits = inspector.format(path, text, lines)] {
                if (edits.empty())
                    shell.status->say(QMenu::tr("It is formatted already"));
                else if (SourceEditor* held = shell.tabs.find(path))
                    held->applyEdits(edits);
            };
        });
}

} // namespace

void addSourceCommands(QMenu& edit, Shell& shell)
{
    const auto add = [&](const char* title, const char* keys,
                         void (*command)(Shell&, SourceEditor&)) {
        edit.addAction(QMenu::tr(title), QKeySequence(keys), &shell.tabs, [&shell, command] {
            if (SourceEditor* editor = shell.tabs.active();
                editor != nullptr && !editor->isLaunch())
                command(shell, *editor);
        });
    };
    edit.addSeparator();
    add("Find uses of t&his name", "Shift+F12", listUses);
    add("Ren&ame…", "F2", askForName);
    add("Format", "Ctrl+Shift+I", formatText);
    QObject::connect(&shell.workbench.language(), &LanguageService::refused, &shell.tabs,
                     [&shell](const std::string& reason) {
                         showProblem(&shell.window, QMenu::tr("Nothing was changed"), reason);
                     });
}

} // namespace clyde::ui
