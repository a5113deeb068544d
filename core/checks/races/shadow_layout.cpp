#include "checks/races/shadow_layout.h"

#include <algorithm>

namespace clyde {

ShadowLayout::ShadowLayout(const ShadowTable& shadow, const std::string& kernel,
                           const std::function<Argument(unsigned)>& argumentOf,
                           std::uint64_t groups)
{
    std::map<std::uint64_t, std::uint64_t> ofBuffers;
    std::uint64_t globalWords = 0;
    bool watchesAllGroups = false;
    for (const bool isLocal : {false, true}) {
        std::uint64_t& used = isLocal ? groupWords : globalWords;
        const std::uint64_t start = isLocal && !shadow.hasNearWords ? globalWords : 0;
        for (const unsigned index : shadow.kernels.at(kernel).objects) {
            const ShadowedObject& object = shadow.objects[index];
            if (object.isLocal != isLocal || object.words == 0)
                continue;
            const Argument argument =
                object.parameter ? argumentOf(*object.parameter) : Argument{object.size};
            std::uint64_t first = start + used;
            if (argument.buffer)
                first = ofBuffers.try_emplace(*argument.buffer, first).first->second;
            if (first == start + used)
                used += (argument.size + object.granule - 1) / object.granule * object.words;
            firstWords[index] = first;
            watchesAllGroups = watchesAllGroups || (isLocal && !object.isAlikeInAllGroups);
            overhang = std::max(overhang, object.words - 1);
        }
    }
    nearWords = shadow.hasNearWords ? groupWords : 0;
    farWords =
        globalWords + (shadow.hasNearWords ? 0 : (watchesAllGroups ? groups : 1) * groupWords);
}

std::uint64_t ShadowLayout::valueOf(ShadowArgument argument, unsigned object,
                                    std::uint64_t windowFirst, std::uint64_t windowWords) const
{
    switch (argument) {
    case ShadowArgument::NearWords:
        return std::max<std::uint64_t>(nearWords, 1) * 4;
    case ShadowArgument::LocalWords:
        return std::uint64_t{object} * 4;
    case ShadowArgument::NearCount:
        return nearWords;
    case ShadowArgument::WindowFirst:
        return windowFirst;
    case ShadowArgument::WindowWords:
        return windowWords;
    case ShadowArgument::GroupWords:
        return groupWords;
    default:
        return firstWords.at(object);
    }
}

std::uint64_t resultWordsOf(const ShadowTable& shadow, const NDRange& range)
{
    if (shadow.marksItems)
        return 2 + range.items() / 64;
    return shadow.slots.empty() ? 0
                                : race_log::firstRecord(shadow.slots.size()) +
                                      std::uint64_t{race_log::records} * race_log::Pair::Size;
}

} // namespace clyde
