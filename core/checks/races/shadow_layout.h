#pragma once

#include "checks/races/shadow.h"

#include <functional>

namespace clyde {

/// Where one launch's shadow lies. It is one long row of words: global objects come first, and then
/// each group's local ones. A run holds a window of it.
struct ShadowLayout {
    struct Argument {
        /// In bytes, or pixels.
        std::uint64_t size = 0;
        /// The same for parameters that are given one buffer; nothing for local memory.
        std::optional<std::uint64_t> buffer;
    };

    ShadowLayout() = default;
    ShadowLayout(const ShadowTable& shadow, const std::string& kernel,
                 const std::function<Argument(unsigned parameter)>& argumentOf,
                 std::uint64_t groups);

    /// The number that one of the check's own hidden arguments takes, or its bytes of local memory.
    std::uint64_t valueOf(ShadowArgument argument, unsigned object, std::uint64_t windowFirst,
                          std::uint64_t windowWords) const;

    std::map<unsigned, std::uint64_t> firstWords;
    std::uint64_t groupWords = 0;
    std::uint64_t nearWords = 0;
    std::uint64_t farWords = 0;
    /// An entry that starts in a window ends in it too.
    std::uint64_t overhang = 0;
};

inline bool isLocalMemory(ShadowArgument argument)
{
    return argument == ShadowArgument::NearWords || argument == ShadowArgument::LocalWords;
}

std::uint64_t resultWordsOf(const ShadowTable& shadow, const NDRange& range);

} // namespace clyde
