#include "ui/editor/edit_menu.h"

#include "ui/editor/code_assistant.h"
#include "ui/editor/completer.h"
#include "ui/editor/editor_area.h"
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

/// A function that adds a command on the active editor to the menu.
auto commandAdder(QMenu& menu, EditorTabs& tabs)
{
    return [&menu, &tabs](const char* title, const char* keys,
                          const std::function<void(SourceEditor&)>& command) {
        menu.addAction(QMenu::tr(title), &tabs,
                       [&tabs, command] {
                           if (SourceEditor* editor = tabs.active())
                               command(*editor);
                       })
            ->setShortcuts(*keys != 0 ? QKeySequence::listFromString(keys) : QList<QKeySequence>());
    };
}

} // namespace

void addEditCommands(QMenu& edit, EditorArea& area)
{
    const auto add = commandAdder(edit, area.tabs());
    FindBar& findBar = area.findBar();
    // These keys are left to whichever field has the focus, and are only shown here.
    add("&Undo\tCtrl+Z", "", &SourceEditor::undo);
    add("&Redo\tCtrl+Y", "", &SourceEditor::redo);
    add("Cu&t\tCtrl+X", "", &SourceEditor::cut);
    add("&Copy\tCtrl+C", "", &SourceEditor::copy);
    add("&Paste\tCtrl+V", "", &SourceEditor::paste);
    edit.addSeparator();
    add("&Find…", "Ctrl+F", [&](SourceEditor&) { findBar.open(false); });
    add("Find &next", "F3", [&](SourceEditor&) { findBar.findNext(1); });
    add("Find pre&vious", "Shift+F3", [&](SourceEditor&) { findBar.findNext(-1); });
    add("R&eplace…", "Ctrl+H", [&](SourceEditor&) { findBar.open(true); });
    edit.addSeparator();
    add("Go to &line…", "Ctrl+G; Ctrl+L", askForLine);
    add("Go to &definition", "F12", [](SourceEditor& editor) {
        if (auto* assistant = editor.findChild<CodeAssistant*>())
            assistant->followName(editor.cursor());
    });
    add("Go to matching &brace", "Ctrl+M", &SourceEditor::moveToMatchingBrace);
    edit.addSeparator();
    add("Toggle c&omment", "Ctrl+/", &SourceEditor::toggleComment);
    add("Co&mplete", "Ctrl+Space", [](SourceEditor& editor) {
        if (auto* completer = editor.findChild<Completer*>())
            completer->complete(true);
    });
    add("Show &signatures", "Ctrl+Shift+Space", [](SourceEditor& editor) {
        if (auto* completer = editor.findChild<Completer*>())
            completer->showCallTip();
    });
}

void addEditorViewCommands(QMenu& view, EditorArea& area)
{
    EditorTabs& tabs = area.tabs();
    const auto add = commandAdder(view, tabs);
    view.addAction(QMenu::tr("&Split or unsplit"), Qt::CTRL | Qt::Key_Backslash, &area,
                   &EditorArea::toggleSplit);
    add("Go to the ot&her view", "Alt+\\", [&](const SourceEditor& editor) {
        if (QWidget* other = &editor == area.secondView() ? tabs.current() : area.secondView())
            other->setFocus();
    });
    for (const auto& [title, keys, by] : {std::tuple("&Next file", "Ctrl+Tab; Ctrl+PgDown", 1),
                                          {"&Previous file", "Ctrl+Shift+Tab; Ctrl+PgUp", -1}})
        view.addAction(QMenu::tr(title), &tabs,
                       [&tabs, by = by] {
                           tabs.setCurrentIndex((tabs.currentIndex() + tabs.count() + by) %
                                                std::max(tabs.count(), 1));
                       })
            ->setShortcuts(QKeySequence::listFromString(keys));
    view.addSeparator();
    const auto zoom = [&tabs](int by) {
        return [&tabs, by](SourceEditor&) {
            EditorTabs::Look look = tabs.look();
            look.zoom = by == 0 ? 0 : std::clamp(look.zoom + by, -5, 20);
            tabs.setLook(look);
        };
    };
    add("Zoom &in", "Ctrl++; Ctrl+=", zoom(1));
    add("Zoom &out", "Ctrl+-", zoom(-1));
    add("&Usual size", "Ctrl+0", zoom(0));
    add("&Fold or unfold", "Ctrl+.", toggleFold);
    add("Fold or unfold &all", "Ctrl+Alt+.", [](SourceEditor& editor) { editor.foldAll(); });
}

bool describeAtCursor(EditorArea& area)
{
    const SourceEditor* editor = area.tabs().active();
    const auto* assistant =
        editor != nullptr && editor->hasFocus() ? editor->findChild<CodeAssistant*>() : nullptr;
    return assistant != nullptr && assistant->describe(editor->cursor());
}

} // namespace clyde::ui
