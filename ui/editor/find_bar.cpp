#include "ui/editor/find_bar.h"

#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace clyde::ui {

using Sci = QsciScintilla;

FindBar::FindBar(EditorTabs& tabs)
    : tabs_(tabs), wanted_(new QLineEdit), replacement_(new QLineEdit),
      matchesCase_(new QCheckBox(tr("Case"))), wholeWords_(new QCheckBox(tr("Words"))),
      isPattern_(new QCheckBox(tr("Regex"))), count_(makePlainLabel({}))
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(6, 4, 6, 4);
    grid->setVerticalSpacing(3);
    const auto addField = [&](QLineEdit* field, const char* name, const QString& title, int row) {
        field->setObjectName(name);
        field->setAccessibleName(title);
        field->setPlaceholderText(title);
        field->setFont(codeFont());
        grid->addWidget(field, row, 0);
    };
    const auto addButton = [&](const char* name, const QString& text, int row, int column,
                               auto action) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(text);
        button->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Fixed);
        grid->addWidget(button, row, column);
        connect(button, &QToolButton::clicked, this, action);
        return button;
    };
    addField(wanted_, "find", tr("Find"), 0);
    addField(replacement_, "replacement", tr("Replace with"), 1);
    addButton("findPrevious", tr("Previous"), 0, 1, [this] { findNext(-1); });
    addButton("findNext", tr("Next"), 0, 2, [this] { findNext(1); });
    replaceRow_ = {replacement_,
                   addButton("replace", tr("Replace"), 1, 1, [this] { replaceOne(); }),
                   addButton("replaceAll", tr("All"), 1, 2, [this] { replaceAll(); })};
    isPattern_->setObjectName("regex");
    int column = 3;
    for (QCheckBox* option : {matchesCase_, wholeWords_, isPattern_}) {
        grid->addWidget(option, 0, column++);
        connect(option, &QCheckBox::toggled, this, [this] { findNext(0); });
    }
    count_->setObjectName("matches");
    count_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("0000 replaced")));
    grid->addWidget(count_, 0, column);
    connect(wanted_, &QLineEdit::textEdited, this, [this] { findNext(0); });
    hide();
}

void FindBar::open(bool replaces)
{
    const SourceEditor* editor = tabs_.active();
    if (editor == nullptr)
        return;
    if (editor->hasSelectedText() && !editor->selectedText().contains('\n'))
        wanted_->setText(editor->selectedText());
    for (QWidget* widget : std::as_const(replaceRow_))
        widget->setVisible(replaces);
    show();
    wanted_->setFocus();
    wanted_->selectAll();
    markMatches();
}

void FindBar::keyPressEvent(QKeyEvent* event)
{
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isReturn && replacement_->hasFocus())
        return replaceOne();
    if (isReturn)
        return findNext(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    if (event->key() != Qt::Key_Escape)
        return event->ignore();
    hide();
    for (SourceEditor* editor : tabs_.editors())
        editor->clearIndicator(CodeView::Match);
    if (tabs_.active() != nullptr)
        tabs_.active()->setFocus();
}

std::optional<std::pair<long, long>> FindBar::search(long start, long end) const
{
    const SourceEditor& editor = *tabs_.active();
    const QByteArray wanted = wanted_->text().toUtf8();
    editor.SendScintilla(
        Sci::SCI_SETSEARCHFLAGS,
        (matchesCase_->isChecked() ? Sci::SCFIND_MATCHCASE : 0) |
            (wholeWords_->isChecked() ? Sci::SCFIND_WHOLEWORD : 0) |
            (isPattern_->isChecked() ? Sci::SCFIND_REGEXP | Sci::SCFIND_POSIX : 0));
    editor.SendScintilla(Sci::SCI_SETTARGETRANGE, static_cast<unsigned long>(start), end);
    if (wanted.isEmpty() || start > editor.length() ||
        editor.SendScintilla(Sci::SCI_SEARCHINTARGET, static_cast<std::uintptr_t>(wanted.size()),
                             wanted.constData()) < 0)
        return std::nullopt;
    return std::pair(editor.SendScintilla(Sci::SCI_GETTARGETSTART),
                     editor.SendScintilla(Sci::SCI_GETTARGETEND));
}

void FindBar::markMatches()
{
    constexpr int mostMarked = 5000;
    SourceEditor& editor = *tabs_.active();
    editor.clearIndicator(CodeView::Match);
    int count = 0;
    for (auto match = search(0, editor.length()); match && count < mostMarked && isVisible();
         match = search(std::max(match->second, match->first + 1), editor.length()), ++count)
        editor.fillIndicator(CodeView::Match, match->first, match->second);
    count_->setText(wanted_->text().isEmpty()
                        ? QString()
                        : tr("%1%2 found").arg(count).arg(count == mostMarked ? "+" : ""));
    setTone(*count_, count == 0 ? Tone::Error : Tone::Dim);
}

void FindBar::findNext(int direction)
{
    SourceEditor* editor = tabs_.active();
    if (editor == nullptr)
        return;
    markMatches();
    const long from = editor->SendScintilla(direction > 0 ? Sci::SCI_GETSELECTIONEND
                                                          : Sci::SCI_GETSELECTIONSTART);
    const long to = direction < 0 ? 0 : editor->length();
    auto match = search(from, to);
    match = match ? match : search(editor->length() - to, to);
    if (!match)
        return;
    editor->ensureLineVisible(static_cast<int>(editor->placeOf(match->first).first) - 1);
    editor->SendScintilla(Sci::SCI_SETSEL, static_cast<unsigned long>(match->first), match->second);
}

/// Returns the end of the new text.
long FindBar::replaceTarget() const
{
    const QByteArray text = replacement_->text().toUtf8();
    tabs_.active()->SendScintilla(isPattern_->isChecked() ? Sci::SCI_REPLACETARGETRE
                                                          : Sci::SCI_REPLACETARGET,
                                  static_cast<std::uintptr_t>(text.size()), text.constData());
    return tabs_.active()->SendScintilla(Sci::SCI_GETTARGETEND);
}

void FindBar::replaceOne()
{
    const SourceEditor* editor = tabs_.active();
    if (editor == nullptr)
        return;
    const std::pair selected(editor->SendScintilla(Sci::SCI_GETSELECTIONSTART),
                             editor->SendScintilla(Sci::SCI_GETSELECTIONEND));
    if (search(selected.first, editor->length()) == selected)
        editor->SendScintilla(Sci::SCI_GOTOPOS, replaceTarget());
    findNext(0);
}

void FindBar::replaceAll()
{
    SourceEditor* editor = tabs_.active();
    if (editor == nullptr)
        return;
    int count = 0;
    editor->beginUndoAction();
    // An empty match, as of `^`, must not be found again.
    for (auto match = search(0, editor->length()); match; ++count) {
        const long next = replaceTarget() + (match->first == match->second ? 1 : 0);
        match = search(next, editor->length());
    }
    editor->endUndoAction();
    markMatches();
    count_->setText(tr("%1 replaced").arg(count));
    setTone(*count_, Tone::Dim);
}

} // namespace clyde::ui
