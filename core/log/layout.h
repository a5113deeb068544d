#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace clyde {

/// Names the consecutive words of something that the device writes and the host reads. The host
/// says `Record::Path`, and OpenCL C says `Record_Path`. `Size` comes after the last.
#define CLYDE_LAYOUT(Name, ...)                                                                    \
    struct Name {                                                                                  \
        enum : std::uint32_t { __VA_ARGS__, Size };                                                \
        static constexpr std::string_view name = #Name;                                            \
        static constexpr std::string_view fields = #__VA_ARGS__ ", Size";                          \
    }

std::string withLayout(std::string_view code, std::string_view name, std::string_view fields);

/// OpenCL C with the number of each field of these layouts in place of its name.
template <typename... Layouts>
std::string withLayouts(std::string_view code)
{
    std::string text(code);
    ((text = withLayout(text, Layouts::name, Layouts::fields)), ...);
    return text;
}

/// The log that a checked kernel writes, in 64-bit words. record.cl is the writing side.
///
///     header    32-bit counters
///     own       for each site, room for its first `ownRecords` records
///     pool      further records of all sites, in the order of their arrival
namespace failure_log {

/// Then comes a counter for each site. The first two are written as one word: one more than a site
/// that a screen has seen fail, and the number of its work-item. So are the next two, as in a
/// record.
CLYDE_LAYOUT(Counter, ScreenedSite, ScreenedItem, LocalSize, LocalSizeHigh, PoolWordsTaken,
             StopFlag);
/// Then come the site's values. The local size has `localSizeBits` for each dimension.
CLYDE_LAYOUT(Record, Site, Path, GlobalX, GlobalY, GlobalZ, LocalSize);

constexpr std::uint32_t ownRecords = 16;
/// A site's counter stops here, so that a failure in every work-item costs almost nothing.
constexpr std::uint32_t countLimit = 20000;
constexpr std::uint32_t poolWords = 1U << 20U;
constexpr unsigned localSizeBits = 21;

constexpr std::array<std::uint64_t, 3> localSizeIn(std::uint64_t word)
{
    constexpr std::uint64_t end = 1U << localSizeBits;
    return {word % end, word / end % end, word / end / end % end};
}

/// A program may have many twins, and each has a log.
constexpr std::uint32_t twinPoolWords = 1U << 15U;
/// A twin's paths hold the stamp of their launch from this bit up. No launch has the stamp 0.
constexpr unsigned stampShift = 32;

} // namespace failure_log

} // namespace clyde
