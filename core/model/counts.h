#pragma once

#include "model/finding.h"

#include <map>

// What the counting pass finds: the work of each line, for a profile, and who reaches it, for
// coverage.

namespace clyde {

constexpr std::array<std::string_view, 6> countedSpaces{"global",  "local", "constant",
                                                        "private", "image", "generic"};

/// Of the source as it is written, before any cache or optimisation.
struct Work {
    /// In bytes, for each of `countedSpaces`.
    std::array<std::uint64_t, countedSpaces.size()> read{};
    std::array<std::uint64_t, countedSpaces.size()> written{};
    std::uint64_t flops = 0;

    void add(const Work& other, std::uint64_t times = 1);
    /// What goes to or from the device's main memory, if no cache helps: global, image and generic.
    std::uint64_t globalBytes() const;
};

/// "reads 1.2 MB global; 34 Mflop"; empty if there is none.
std::string workText(const Work& work);
/// "1.23 M", to go before a unit.
std::string scaledText(double amount);

struct LineCount {
    Work work;
    /// How many work-items reached it.
    std::uint64_t items = 0;
    /// The work-items of some group part ways here.
    bool diverges = false;
};

struct StridedAccess {
    Location where;
    std::string text;
    std::uint64_t size = 0;
    /// The usual distance in bytes between the addresses of two neighbouring work-items.
    std::uint64_t stride = 0;
    bool isRegular = true;

    std::string message() const;
};

struct Counts {
    Work total;
    /// Each line with code that the launch can reach. The keys have no column.
    std::map<Location, LineCount> lines;
    std::vector<StridedAccess> strided;
};

} // namespace clyde
