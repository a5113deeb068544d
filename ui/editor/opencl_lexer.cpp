#include "ui/editor/opencl_lexer.h"

#include "model/type.h"
#include "ui/style/widgets.h"

namespace clyde::ui {
namespace {

std::string typeNames()
{
    std::string names = "void bool size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t image1d_t "
                        "image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t "
                        "atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_flag";
    for (const ScalarInfo& info : allScalars())
        for (const unsigned lanes : {1U, 2U, 3U, 4U, 8U, 16U})
            names += " " + Type::of(info.scalar, lanes).name;
    return names;
}

} // namespace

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
    static const std::string types = typeNames();

    if (set == 1)
        return "break case const continue default do else enum extern false for goto if inline "
               "restrict "
               "return signed sizeof static struct switch true typedef union unsigned volatile "
               "while "
               "__attribute__ kernel __kernel global __global local __local constant __constant "
               "private "
               "__private generic __generic read_only __read_only write_only __write_only "
               "read_write "
               "__read_write";
    return set == 2 ? types.c_str() : nullptr;
}

} // namespace clyde::ui
