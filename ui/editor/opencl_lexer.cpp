#include "ui/editor/opencl_lexer.h"

#include "model/type.h"
#include "ui/style/theme.h"

#include <QApplication>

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
    const QColor paper = QApplication::palette().base().color();
    setDefaultPaper(paper);
    setPaper(paper);
    setColor(colorOf(Tone::Plain));
    const std::initializer_list<std::pair<QColor, std::vector<int>>> colors{
        {themed(0x6A737D, 0x8E98A4),
         {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword,
          CommentDocKeywordError, PreProcessorComment, PreProcessorCommentLineDoc}},
        {themed(0xA626A4, 0xD792EA), {Keyword}},
        {themed(0x0B5CAD, 0x74B4F7), {KeywordSet2}},
        {themed(0x007A7A, 0x5CCFC4), {GlobalClass}},
        {themed(0xB35900, 0xEDA968), {Number}},
        {themed(0x227832, 0x98CE87), {DoubleQuotedString, SingleQuotedString, UnclosedString}},
        {themed(0x805B10, 0xD9BE7C), {PreProcessor}},
    };
    for (const auto& [color, styles] : colors)
        for (const int style : styles)
            setColor(color, style);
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
