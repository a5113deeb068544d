#include "ui/editor/edit_menu.h"

#include "ui/editor/code_assistant.h"
#include "ui/editor/completer.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/find_bar.h"
#include "ui/editor/source_editor.h"

#include <QInputDialog>
#include <QMenu>

namespace clyde::ui {
namespace {

void askForLine(SourceEditor& editor)
{
    auto* dialog = new QInputDialog(&editor);
    dialog->setWindowTitle(QMenu::tr("Go to line"));
    dialog->setLabelText(QMenu::tr("Line, from 1 to %1:").arg(editor.lines()));
    dialog->setIntRange(1, editor.lines());
    dialog->setIntValue(static_cast<int>(editor.placeOf(editor.cursor()).first));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QInputDialog::intValueSelected, &editor, [&editor](int line) {
        editor.showPosition(editor.positionOf(static_cast<unsigned>(line), 1));
    });
    dialog->open();
}

void toggleFold(SourceEditor& editor)
{
    const auto line = static_cast<int>(editor.placeOf(editor.cursor()).first) - 1;
    const bool opens = (editor.SendScintilla(QsciScintilla::SCI_GETFOLDLEVEL, line) &
                        QsciScintilla::SC_FOLDLEVELHEADERFLAG) != 0;
    const auto header =
        opens ? line
              : static_cast<int>(editor.SendScintilla(QsciScintilla::SCI_GETFOLDPARENT, line));
    if (header < 0)
        return;
    editor.setCursorPosition(header, 0);
    editor.foldLine(header);
}

} // namespace

void addEditorCommands(QMenu& edit, QMenu& view, EditorTabs& tabs, FindBar& findBar)
{
    const auto add = [&tabs](QMenu& menu, const char* title, const char* keys,
                             const std::function<void(SourceEditor&)>& command) {
        menu.addAction(QMenu::tr(title), &tabs,
                       [&tabs, command] {
                           if (SourceEditor* editor = tabs.current())
                               command(*editor);
                       })
            ->setShortcuts(QKeySequence::listFromString(keys));
    };
    // These keys are left to whichever field has the focus, and are only shown here.
    add(edit, "&Undo\tCtrl+Z", "", &SourceEditor::undo);
    add(edit, "&Redo\tCtrl+Y", "", &SourceEditor::redo);
    add(edit, "Cu&t\tCtrl+X", "", &SourceEditor::cut);
    add(edit, "&Copy\tCtrl+C", "", &SourceEditor::copy);
    add(edit, "&Paste\tCtrl+V", "", &SourceEditor::paste);
    edit.addSeparator();
    add(edit, "&Find…", "Ctrl+F", [&](SourceEditor&) { findBar.open(false); });
    add(edit, "Find &next", "F3", [&](SourceEditor&) { findBar.findNext(1); });
    add(edit, "Find pre&vious", "Shift+F3", [&](SourceEditor&) { findBar.findNext(-1); });
    add(edit, "R&eplace…", "Ctrl+H", [&](SourceEditor&) { findBar.open(true); });
    edit.addSeparator();
    add(edit, "Go to &line…", "Ctrl+G; Ctrl+L", askForLine);
    add(edit, "Go to &definition", "F12", [](SourceEditor& editor) {
        editor.findChild<CodeAssistant*>()->followName(editor.cursor());
    });
    add(edit, "Go to matching &brace", "Ctrl+M", &SourceEditor::moveToMatchingBrace);
    edit.addSeparator();
    add(edit, "Toggle c&omment", "Ctrl+/", &SourceEditor::toggleComment);
    add(edit, "Co&mplete", "Ctrl+Space",
        [](SourceEditor& editor) { editor.findChild<Completer*>()->complete(true); });
    add(edit, "Show &signatures", "Ctrl+Shift+Space",
        [](SourceEditor& editor) { editor.findChild<Completer*>()->showCallTip(); });
    add(edit, "Descr&ibe", "F1", [](SourceEditor& editor) {
        editor.findChild<CodeAssistant*>()->describe(editor.cursor());
    });

    add(view, "Zoom &in",
        "Ctrl++; Ctrl+=", [&](SourceEditor&) { tabs.setZoom(std::min(tabs.zoom() + 1, 20)); });
    add(view, "Zoom &out", "Ctrl+-",
        [&](SourceEditor&) { tabs.setZoom(std::max(tabs.zoom() - 1, -5)); });
    add(view, "&Usual size", "Ctrl+0", [&](SourceEditor&) { tabs.setZoom(0); });
    add(view, "&Fold or unfold", "Ctrl+.", toggleFold);
    add(view, "Fold or unfold &all", "Ctrl+Alt+.", [](SourceEditor& editor) { editor.foldAll(); });
    const auto turn = [&tabs](int by) {
        return [&tabs, by](SourceEditor&) {
            tabs.setCurrentIndex((tabs.currentIndex() + tabs.count() + by) % tabs.count());
        };
    };
    add(view, "&Next file", "Ctrl+Tab; Ctrl+PgDown", turn(1));
    add(view, "&Previous file", "Ctrl+Shift+Tab; Ctrl+PgUp", turn(-1));
    view.addSeparator();
}

} // namespace clyde::ui
