#include "ui/editor/indenter.h"

#include "ui/editor/code_view.h"

#include <QRegularExpression>

namespace clyde::ui {
namespace {

/// No statement is taken to have more lines.
constexpr int longestStatement = 40;

qsizetype openParentheses(const QString& code)
{
    return code.count('(') - code.count(')');
}

} // namespace

Indenter::Indenter(CodeView& view) : QObject(&view), view_(view)
{
    connect(&view, &QsciScintillaBase::SCN_CHARADDED, this, &Indenter::followTyping);
}

QString Indenter::codeOn(int line) const
{
    const long start = view_.positionOf(static_cast<unsigned>(line) + 1, 1);
    std::string code =
        view_.textBetween(start, view_.positionOf(static_cast<unsigned>(line) + 1, 2000));
    for (std::size_t i = 0; i < code.size(); ++i)
        code[i] = view_.isCodeAt(start + static_cast<long>(i)) ? code[i] : ' ';
    const QString trimmed = QString::fromStdString(code).trimmed();
    return trimmed.startsWith('#') ? QString() : trimmed;
}

int Indenter::codeLineBefore(int line) const
{
    while (--line >= 0 && codeOn(line).isEmpty()) {
    }
    return line;
}

int Indenter::startOf(int line) const
{
    static const QRegularExpression ended(R"(([;{}:]|^else|^do)$)");
    static const QRegularExpression head(R"(^(\}\s*)?(else\s+)?(if|for|while)\b.*\)$)");
    qsizetype open = openParentheses(codeOn(line));
    for (int count = 0, before = codeLineBefore(line); before >= 0 && count < longestStatement;
         ++count, before = codeLineBefore(line)) {
        const QString code = codeOn(before);
        const bool standsAlone =
            code.contains(ended) ||
            (code.endsWith(')') && (code.contains(head) || openParentheses(code) < 0));
        if (open >= 0 && standsAlone)
            break;
        open += openParentheses(code);
        line = before;
    }
    return line;
}

bool Indenter::endsHead(int line) const
{
    static const QRegularExpression head(R"(^(\}\s*)?((else\s+)?(if|for|while)\b.*\)|else|do)$)");
    QStringList parts;
    for (int each = line < 0 ? 0 : startOf(line); each <= line; ++each)
        parts << codeOn(each);
    const QString code = parts.join(' ').trimmed();
    return openParentheses(code) == 0 && code.contains(head);
}

int Indenter::indentAfter(int line) const
{
    const QString code = codeOn(line);
    const int step = view_.tabWidth();
    int start = startOf(line);
    if (code.endsWith('{') || code.endsWith(':') || endsHead(line))
        return view_.indentation(code.startsWith('{') ? line : start) + step;
    if ((!code.endsWith(';') && !code.endsWith('}')) || openParentheses(code) > 0)
        return view_.indentation(line) + (start == line && openParentheses(code) > 0 ? step : 0);
    if (code.startsWith('}')) {
        const long opening =
            view_.SendScintilla(QsciScintilla::SCI_BRACEMATCH,
                                static_cast<unsigned long>(view_.SendScintilla(
                                    QsciScintilla::SCI_GETLINEINDENTPOSITION, line)),
                                0L);
        start = opening < 0 ? line : startOf(static_cast<int>(view_.placeOf(opening).first) - 1);
    }
    // The statement has ended, and with it each head whose body it was.
    while (endsHead(codeLineBefore(start)))
        start = startOf(codeLineBefore(start));
    return view_.indentation(start);
}

void Indenter::followTyping(int character)
{
    const bool isNewLine = character == (view_.eolMode() == QsciScintilla::EolMac ? '\r' : '\n');
    if (!isNewLine && character != '{' && character != '}')
        return;
    const long cursor = view_.cursor();
    const int line = static_cast<int>(view_.placeOf(cursor).first) - 1;
    // Comments and strings are known by their styles, which may lag behind the text.
    view_.SendScintilla(
        QsciScintilla::SCI_COLOURISE,
        static_cast<unsigned long>(view_.SendScintilla(QsciScintilla::SCI_GETENDSTYLED)),
        view_.positionOf(static_cast<unsigned>(line) + 1, UINT32_MAX));
    const auto first = [&] {
        return view_.SendScintilla(QsciScintilla::SCI_GETLINEINDENTPOSITION, line);
    };
    if (!isNewLine && (first() != cursor - 1 || !view_.isCodeAt(first())))
        return;

    const int before = codeLineBefore(line);
    const QString own = codeOn(line);
    const long opening = own.startsWith('}')
                             ? view_.SendScintilla(QsciScintilla::SCI_BRACEMATCH,
                                                   static_cast<unsigned long>(first()), 0L)
                             : -1;
    int indent = before < 0 ? 0 : indentAfter(before);
    if (opening >= 0) {
        const int opener = static_cast<int>(view_.placeOf(opening).first) - 1;
        indent = view_.indentation(codeOn(opener).startsWith('{') ? opener : startOf(opener));
    } else if (own.startsWith('{') && before >= 0 &&
               (endsHead(before) || codeOn(before).endsWith(')'))) {
        indent = view_.indentation(startOf(before));
    } else if (isNewLine && before < line - 1 && !view_.text(line - 1).trimmed().isEmpty() &&
               !view_.text(line - 1).trimmed().startsWith('#')) {
        // After a comment, the user's own choice goes on.
        indent = view_.indentation(line - 1);
    }
    view_.setIndentation(line, indent);
    view_.SendScintilla(QsciScintilla::SCI_GOTOPOS, first() + (isNewLine ? 0 : 1));
}

} // namespace clyde::ui
