#include "ui/editor/opencl_lexer.h"

#include "model/text.h"
#include "source/vocabulary.h"
#include "ui/style/widgets.h"

namespace clyde::ui {

OpenClLexer::OpenClLexer(QObject* parent) : QsciLexerCPP(parent)
{
    QsciLexerCPP::setFont(codeFont());
    setDefaultFont(codeFont());
    QsciLexerCPP::setFoldCompact(false);
}

void OpenClLexer::refreshProperties()
{
    QsciLexerCPP::refreshProperties();
    // Scintilla guesses which branch of an #if is taken, and without the device it guesses wrong.
    emit propertyChanged("lexer.cpp.track.preprocessor", "0");
    emit propertyChanged("lexer.cpp.update.preprocessor", "0");
}

void OpenClLexer::takeTheme()
{
    const QColor paper = colorOf(Fill::Base);
    setDefaultPaper(paper);
    setPaper(paper);
    setColor(colorOf(Tone::Plain));
    const std::initializer_list<std::pair<Tone, std::vector<int>>> tones{
        {Tone::Dim,
         {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword,
          CommentDocKeywordError, PreProcessorComment, PreProcessorCommentLineDoc}},
        {Tone::Keyword, {Keyword}},
        {Tone::Type, {KeywordSet2}},
        {Tone::Builtin, {GlobalClass}},
        {Tone::Number, {Number}},
        {Tone::String, {DoubleQuotedString, SingleQuotedString, UnclosedString}},
        {Tone::Directive, {PreProcessor}},
    };
    for (const auto& [tone, styles] : tones)
        for (const int style : styles)
            setColor(colorOf(tone), style);
}

const char* OpenClLexer::keywords(int set) const
{
    static const std::string words = join(clyde::keywords(), " ");
    static const std::string types = join(typeNames(), " ");
    if (set == 1)
        return words.c_str();
    return set == 2 ? types.c_str() : nullptr;
}

} // namespace clyde::ui
