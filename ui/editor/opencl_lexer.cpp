#include "ui/editor/opencl_lexer.h"

#include "model/type.h"
#include "ui/theme.h"

#include <fmt/core.h>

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

std::string builtinNames()
{
    std::string names =
        "assert assert_near PRINT printf get_work_dim get_global_id get_global_size "
        "get_global_offset "
        "get_local_id get_local_size get_group_id get_num_groups barrier work_group_barrier "
        "mem_fence "
        "CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE async_work_group_copy wait_group_events "
        "async_work_group_strided_copy read_imagef read_imagei read_imageui write_imagef "
        "write_imagei "
        "write_imageui get_image_width get_image_height get_image_depth vload_half vstore_half abs "
        "all any acos asin atan atan2 ceil clamp cos cross distance dot exp exp2 fabs floor fma "
        "fmax "
        "fmin fmod fract hypot isfinite isinf isnan length log log2 mad max min mix normalize pow "
        "round rsqrt select sign sin sincos smoothstep sqrt tan tanh trunc";
    for (const char* operation :
         {"add", "sub", "inc", "dec", "xchg", "cmpxchg", "min", "max", "and", "or", "xor"})
        names += fmt::format(" atomic_{0} atom_{0}", operation);
    for (const unsigned lanes : {2U, 3U, 4U, 8U, 16U})
        names += fmt::format(" vload{0} vstore{0}", lanes);
    for (const ScalarInfo& info : allScalars())
        for (const unsigned lanes : {1U, 2U, 3U, 4U, 8U, 16U})
            names += fmt::format(" as_{0} convert_{0} convert_{0}_sat",
                                 Type::of(info.scalar, lanes).name);
    return names;
}

} // namespace

OpenClLexer::OpenClLexer(QObject* parent) : QsciLexerCPP(parent)
{
    QsciLexerCPP::setFont(codeFont());
    setDefaultFont(codeFont());
    const std::initializer_list<std::pair<QColor, std::vector<int>>> colors{
        {QColor(0x24, 0x29, 0x2F), {Default, Identifier, Operator}},
        {QColor(0x6A, 0x73, 0x7D), {Comment, CommentLine, CommentDoc, CommentLineDoc}},
        {QColor(0xA6, 0x26, 0xA4), {Keyword}},
        {QColor(0x0B, 0x5C, 0xAD), {KeywordSet2}},
        {QColor(0x00, 0x7A, 0x7A), {GlobalClass}},
        {QColor(0xB3, 0x59, 0x00), {Number}},
        {QColor(0x22, 0x78, 0x32), {DoubleQuotedString, SingleQuotedString}},
        {QColor(0x80, 0x5B, 0x10), {PreProcessor}},
    };
    // Scintilla guesses which branch of an #if is taken, and without the device it guesses wrong.
    constexpr int inactive = InactiveDefault;
    for (const auto& [color, styles] : colors) {
        for (const int style : styles) {
            QsciLexerCPP::setColor(color, style);
            QsciLexerCPP::setColor(color, style + inactive);
        }
    }
}

const char* OpenClLexer::keywords(int set) const
{
    static const std::string types = typeNames();
    static const std::string builtins = builtinNames();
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
    if (set == 2)
        return types.c_str();
    return set == 4 ? builtins.c_str() : nullptr;
}

} // namespace clyde::ui
