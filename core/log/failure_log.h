#pragma once

#include "log/site.h"

#include <span>

namespace clyde {

/// One failure of a site. The sample holds every value that was evaluated.
struct FailureRecord {
    Sample sample;
    std::uint64_t path = 0;
};

struct SiteFailures {
    const Site* site = nullptr;
    std::uint64_t count = 0;
    bool countIsExact = true;
    /// The first failure of each of the work-items with the lowest ids, so that every device and
    /// every run gives the same ones. Never empty.
    std::vector<FailureRecord> records;
    /// See `Site::isOtherSide`.
    std::vector<FailureRecord> otherSide;
};

/// An unchecked access can overwrite the log, so nothing in `words` is trusted. Of a twin's log it
/// gives the sites with records of one `stamp`; their counts are those of all launches.
std::vector<SiteFailures> readFailureLog(const SiteTable& table,
                                         std::span<const std::uint64_t> words, const NDRange& range,
                                         std::uint32_t stamp = 0);

/// The calls that led to a failure in `function`, innermost first.
std::vector<Note> callersOf(const SiteTable& table, unsigned function, std::uint64_t path);

} // namespace clyde
