#include "source/vocabulary.h"

#include "model/text.h"
#include "model/type.h"

namespace clyde {

const std::vector<std::string>& qualifiers()
{
    static const std::vector<std::string> words = splitWords(
        "kernel __kernel global __global local __local constant __constant private __private "
        "generic __generic read_only __read_only write_only __write_only read_write __read_write");
    return words;
}

const std::vector<std::string>& keywords()
{
    static const std::vector<std::string> words = splitWords(
        "break case const continue default do else enum extern false for goto if inline restrict "
        "return signed sizeof static struct switch true typedef union unsigned volatile while "
        "__attribute__ " +
        join(qualifiers(), " "));
    return words;
}

const std::vector<std::string>& typeNames()
{
    static const std::vector<std::string> words = [] {
        std::vector<std::string> names = splitWords(
            "void bool size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t image1d_t "
            "image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t atomic_int "
            "atomic_uint atomic_long atomic_ulong atomic_float atomic_flag");
        for (const ScalarInfo& info : allScalars())
            for (const unsigned lanes : {1U, 2U, 3U, 4U, 8U, 16U})
                names.push_back(Type::of(info.scalar, lanes).name);
        return names;
    }();
    return words;
}

} // namespace clyde
