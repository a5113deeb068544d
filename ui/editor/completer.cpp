#include "ui/editor/completer.h"

#include "model/text.h"
#include "ui/editor/language_service.h"
#include "ui/editor/source_editor.h"

#include <QTimer>

namespace clyde::ui {

Completer::Completer(SourceEditor& editor, const LanguageService& language)
    : QObject(&editor), editor_(editor), language_(language), pause_(new QTimer(this))
{
    pause_->setSingleShot(true);
    connect(pause_, &QTimer::timeout, this, [this] {
        if (editor_.hasFocus())
            complete(false);
    });
    connect(&editor, &QsciScintillaBase::SCN_CHARADDED, this, &Completer::followTyping);
    editor.SendScintilla(QsciScintilla::SCI_AUTOCSETSEPARATOR, ' ');
    editor.SendScintilla(QsciScintilla::SCI_AUTOCSETMAXHEIGHT, 9);
}

void Completer::followTyping(int character)
{
    const auto typed = static_cast<char>(character);
    pause_->stop();
    if (typed == '(' || typed == ',' || (typed == ')' && editor_.isCallTipActive()))
        showCallTip();
    if (!editor_.isListActive()) {
        if (isIdentifierCharacter(typed) || typed == '.' || typed == '>')
            pause_->start(120);
    } else if (!isIdentifierCharacter(typed) ||
               offered_.contains(editor_.wordAt(editor_.cursor()).text)) {
        // Return after a whole name must start a new line.
        editor_.cancelList();
    }
}

void Completer::complete(bool isAsked)
{
    const CodeText text(editor_.utf8());
    const auto cursor = static_cast<std::size_t>(editor_.cursor());
    const std::size_t start = text.wordAt(cursor).start;
    const std::string typed = text.text().substr(start, cursor - start);
    if (!isAsked && typed.size() < 2 && !text.memberOperatorBefore(start))
        return;
    offered_.clear();
    for (const auto& [name, about] :
         language_.assistance(editor_.path(), text).completionsAt(cursor))
        if (name.starts_with(typed))
            offered_.insert(name);
    if (!offered_.empty() && (isAsked || !offered_.contains(typed)))
        editor_.SendScintilla(QsciScintilla::SCI_AUTOCSHOW, typed.size(),
                              join({offered_.begin(), offered_.end()}, " ").c_str());
}

void Completer::showCallTip()
{
    constexpr std::size_t mostShown = 6;
    editor_.SendScintilla(QsciScintilla::SCI_CALLTIPCANCEL);
    const CodeText text(editor_.utf8());
    const auto cursor = static_cast<std::size_t>(editor_.cursor());
    const std::optional<CodeText::Call> call = text.callAround(cursor);
    const auto forms = language_.assistance(editor_.path(), text).signaturesAt(cursor);
    if (!call || forms.empty())
        return;
    std::vector<std::string> signatures = mapped(forms, &Assistance::Signature::text);
    if (const std::size_t all = signatures.size(); all > mostShown) {
        signatures.resize(mostShown - 1);
        signatures.push_back("and " + counted(all - signatures.size(), "other form"));
    }
    callTip_ = join(signatures, "\n");
    editor_.SendScintilla(QsciScintilla::SCI_CALLTIPSHOW, call->name.start, callTip_.c_str());
    editor_.SendScintilla(QsciScintilla::SCI_CALLTIPSETHLT, forms[0].begin,
                          static_cast<long>(forms[0].end));
}

} // namespace clyde::ui
