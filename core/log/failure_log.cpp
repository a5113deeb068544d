#include "log/failure_log.h"

#include <algorithm>
#include <fmt/core.h>
#include <tuple>
#include <utility>

namespace clyde {
namespace {

using failure_log::Record;
using Words = std::span<const std::uint64_t>;

auto globalIdOf(Words record)
{
    return std::tuple(record[Record::GlobalZ], record[Record::GlobalY], record[Record::GlobalX]);
}

FailureRecord decodeRecord(const Site& site, Words words, const NDRange& range)
{
    FailureRecord record{.path = words[Record::Path]};
    Sample& sample = record.sample;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t localSize =
            std::max<std::uint64_t>(failure_log::localSizeIn(words[Record::LocalSize]).at(axis), 1);
        sample.globalId.at(axis) = words[Record::GlobalX + axis];
        sample.localId.at(axis) =
            (words[Record::GlobalX + axis] - range.offset.at(axis)) % localSize;
        sample.groupId.at(axis) =
            (words[Record::GlobalX + axis] - range.offset.at(axis)) / localSize;
    }
    std::size_t at = Record::Size;
    for (const SiteValue& value : site.values) {
        const bool wasEvaluated = !value.mayBeSkipped || words[at++] != 0;
        NamedValue named{value.name};
        for (unsigned lane = 0; lane < value.lanes; ++lane)
            named.lanes.push_back(
                loadNumber(reinterpret_cast<const std::byte*>(&words[at++]), value.scalar));
        const auto isSame = [&](const NamedValue& other) { return other.name == value.name; };
        if (wasEvaluated && (!value.mayBeSkipped || std::ranges::none_of(sample.values, isSame)))
            sample.values.push_back(std::move(named));
    }
    return record;
}

} // namespace

std::vector<SiteFailures> readFailureLog(const SiteTable& table, Words words, const NDRange& range,
                                         std::uint32_t stamp)
{
    if (words.size() < table.poolStart || words.empty())
        return {};
    const auto countOf = [&](std::size_t site) {
        const auto* counters = reinterpret_cast<const std::byte*>(words.data());
        return loadAs<std::uint32_t>(counters + 4 * (failure_log::Counter::Size + site));
    };

    std::vector<std::vector<Words>> records(table.sites.size());
    for (std::size_t i = 0; i < table.sites.size(); ++i) {
        const Site& site = table.sites[i];
        for (std::size_t turn = 0; turn < std::min(countOf(i), failure_log::ownRecords); ++turn)
            records[i].push_back(words.subspan(
                table.headerWords + site.firstWord + turn * site.recordWords, site.recordWords));
    }
    for (Words pool = words.subspan(table.poolStart);
         !pool.empty() && pool[Record::Site] < records.size();) {
        const std::size_t size = table.sites[pool[Record::Site]].recordWords;
        if (size > pool.size())
            break;
        records[pool[Record::Site]].push_back(pool.first(size));
        pool = pool.subspan(size);
    }

    std::vector<SiteFailures> failures;
    for (std::size_t i = 0; i < table.sites.size(); ++i) {
        std::erase_if(records[i], [&](Words record) {
            return stamp != 0 && record[Record::Path] >> failure_log::stampShift != stamp;
        });
        if (records[i].empty())
            continue;
        SiteFailures& site = failures.emplace_back(
            SiteFailures{&table.sites[i], std::min(countOf(i), failure_log::countLimit),
                         countOf(i) < failure_log::countLimit});
        std::ranges::stable_sort(records[i], {}, globalIdOf);
        const auto repeated = std::ranges::unique(records[i], {}, globalIdOf);
        records[i].erase(repeated.begin(), repeated.end());
        for (std::size_t k = 0; k < std::min(records[i].size(), mostSamples); ++k)
            site.records.push_back(decodeRecord(table.sites[i], records[i][k], range));
        for (FailureRecord& record : site.records)
            record.path -= std::uint64_t{stamp} << failure_log::stampShift;
        if (!table.sites[i].isOtherSide)
            continue;
        if (failures.size() > 1 && failures[failures.size() - 2].site == &table.sites[i - 1])
            failures[failures.size() - 2].otherSide = std::move(site.records);
        failures.pop_back();
    }
    return failures;
}

std::vector<Note> callersOf(const SiteTable& table, unsigned function, std::uint64_t path)
{
    std::vector<Note> callers;
    for (const CallSite& call : callsTo(table, function, path))
        callers.push_back(
            {call.where, fmt::format("`{}` is called here, from `{}`",
                                     table.functions.at(std::exchange(function, call.caller)).name,
                                     table.functions.at(call.caller).name)});
    return callers;
}

} // namespace clyde
