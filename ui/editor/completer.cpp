#include "ui/editor/completer.h"

#include "model/text.h"
#include "ui/editor/language_service.h"
#include "ui/editor/source_editor.h"

#include <QTimer>
#include <Qsci/qscilexer.h>

namespace clyde::ui {
namespace {

/// Where parameter `index` begins and ends in "type name(a, b)"; nothing if it has none such.
std::optional<std::pair<std::size_t, std::size_t>> parameterIn(const std::string& signature,
                                                               std::size_t index)
{
    std::size_t begin = signature.find('(') + 1;
    for (; index > 0 && begin != 0; --index)
        begin = signature.find(',', begin) + 1;
    if (begin == 0)
        return std::nullopt;
    return std::pair(begin, std::min(signature.find_first_of(",)", begin), signature.size()));
}

} // namespace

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

char Completer::characterAt(long position) const
{
    return static_cast<char>(editor_.SendScintilla(QsciScintilla::SCI_GETCHARAT, position));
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

std::optional<long> Completer::memberOperatorBefore(long start) const
{
    if (characterAt(start - 1) == '>' && characterAt(start - 2) == '-')
        return start - 2;
    const std::string before = editor_.wordAt(start - 1).text;
    const bool followsValue =
        isIdentifier(before) || contains(")]", std::string(1, characterAt(start - 2)));
    return characterAt(start - 1) == '.' && followsValue ? std::optional(start - 1) : std::nullopt;
}

const Declaration* Completer::declarationEndingAt(long end) const
{
    // `a[i].` has the members of `a`, and `f(x).` is not followed.
    for (int depth = 0; end > 0 && (depth > 0 || characterAt(end - 1) == ']'); --end)
        depth += static_cast<int>(characterAt(end - 1) == ']') -
                 static_cast<int>(characterAt(end - 1) == '[');
    const CodeView::Word word = editor_.wordAt(end);
    const auto [line, column] = editor_.placeOf(word.start);
    return language_.index().find({language_.nameOf(editor_.path()), line, column}, word.text);
}

std::set<std::string> Completer::namesAt(long start) const
{
    std::set<std::string> names;
    const auto add = [&](const std::vector<std::string>& more) {
        names.insert(more.begin(), more.end());
    };
    if (const std::optional<long> dot = memberOperatorBefore(start)) {
        add(language_.index().membersOf(declarationEndingAt(*dot)));
        return names;
    }
    add({"assert", "assert_near", "PRINT"});
    for (const int set : {1, 2})
        add(splitWords(editor_.lexer()->keywords(set)));
    add(mapped(language_.builtins(), [](const auto& entry) { return entry.first; }));
    add(mapped(language_.index().visibleAt(
                   {language_.nameOf(editor_.path()), editor_.placeOf(start).first}),
               &Declaration::name));
    return names;
}

void Completer::complete(bool isAsked)
{
    const long cursor = editor_.cursor();
    const long start = editor_.wordAt(cursor).start;
    const std::string typed = editor_.textBetween(start, cursor);
    if (!editor_.isCodeAt(cursor - 1) ||
        (!isAsked && typed.size() < 2 && !memberOperatorBefore(start)))
        return;
    offered_ = namesAt(start);
    std::erase_if(offered_, [&](const std::string& name) { return !name.starts_with(typed); });
    if (!offered_.empty() && (isAsked || !offered_.contains(typed)))
        editor_.SendScintilla(QsciScintilla::SCI_AUTOCSHOW, typed.size(),
                              join({offered_.begin(), offered_.end()}, " ").c_str());
}

void Completer::showCallTip()
{
    constexpr long farthest = 2000;
    constexpr std::size_t mostShown = 6;
    editor_.SendScintilla(QsciScintilla::SCI_CALLTIPCANCEL);
    std::size_t argument = 0;
    long open = editor_.cursor() - 1;
    for (int depth = 0; depth > 0 || characterAt(open) != '('; --open) {
        const char c = editor_.isCodeAt(open) ? characterAt(open) : ' ';
        if (open <= std::max(editor_.cursor() - farthest, 0L) || c == ';' || c == '{' || c == '}')
            return;
        depth += static_cast<int>(c == ')') - static_cast<int>(c == '(');
        argument += c == ',' && depth == 0 ? 1 : 0;
    }
    const CodeView::Word name = editor_.wordAt(open);
    std::vector<std::string> signatures;
    if (const Declaration* own = declarationEndingAt(open))
        signatures = {own->text};
    else if (const auto builtin = language_.builtins().find(name.text);
             builtin != language_.builtins().end())
        signatures = builtin->second.signatures;
    std::erase_if(signatures,
                  [&](const std::string& text) { return !parameterIn(text, argument); });
    if (signatures.empty())
        return;
    if (const std::size_t all = signatures.size(); all > mostShown) {
        signatures.resize(mostShown - 1);
        signatures.push_back("and " + counted(all - signatures.size(), "other form"));
    }
    callTip_ = join(signatures, "\n");
    editor_.SendScintilla(QsciScintilla::SCI_CALLTIPSHOW, static_cast<std::uintptr_t>(name.start),
                          callTip_.c_str());
    const auto [begin, end] = *parameterIn(signatures[0], argument);
    editor_.SendScintilla(QsciScintilla::SCI_CALLTIPSETHLT, begin, static_cast<long>(end));
}

} // namespace clyde::ui
