#include "checks/count/counting.h"

#include "checks/count/count_table.h"
#include "model/packing.h"
#include "run/extra_run.h"
#include "run/launcher.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// The median distance between neighbours, if it is far.
std::optional<StridedAccess> strideOf(StridedAccess access,
                                      std::span<const std::uint64_t> addresses)
{
    std::vector<std::uint64_t> gaps;
    for (std::size_t i = 1; i < addresses.size(); ++i)
        if (i != addresses.size() / 2 && addresses[i] != 0 && addresses[i - 1] != 0)
            gaps.push_back(std::max(addresses[i], addresses[i - 1]) -
                           std::min(addresses[i], addresses[i - 1]));
    if (gaps.empty())
        return std::nullopt;
    std::ranges::sort(gaps);
    access.stride = gaps[(gaps.size() - 1) / 2];
    access.isRegular = 2 * std::ranges::count(gaps, access.stride) > std::ssize(gaps);
    // A GPU reads 32 bytes at the least.
    return access.stride >= 32 && access.stride > 2 * access.size ? std::optional(access)
                                                                  : std::nullopt;
}

void addStep(const CountTable& table, std::span<const std::uint64_t> results, std::uint64_t repeat,
             Counts& counts)
{
    std::map<Location, std::uint64_t> items;
    for (std::size_t region = 0; region < table.regions.size(); ++region) {
        std::array<std::uint64_t, Tally::Size> sums{};
        for (std::size_t stripe = 0; stripe < CountTable::stripes; ++stripe)
            for (std::size_t word = 0; word < Tally::Size; ++word)
                sums.at(word) +=
                    results[Tally::Size * (stripe * table.regions.size() + region) + word];
        for (const auto& [line, work] : table.regions[region]) {
            counts.lines[line].work.add(work, sums[Tally::Runs]);
            counts.total.add(work, sums[Tally::Runs]);
            items[line] = std::max(items[line], (sums[Tally::Items] + repeat - 1) / repeat);
        }
    }
    for (const auto& [line, count] : items)
        counts.lines[line].items += count;
    for (std::size_t i = 0; i < table.accesses.size(); ++i) {
        const auto strided = strideOf(
            table.accesses[i],
            results.subspan(table.firstAddress() + i * CountTable::samples, CountTable::samples));
        if (strided && std::ranges::find(counts.strided, strided->where, &StridedAccess::where) ==
                           counts.strided.end())
            counts.strided.push_back(*strided);
    }
    for (std::size_t i = 0; i < table.branches.size(); ++i)
        if (results[table.firstFlag() + i] != 0)
            counts.lines[{table.branches[i].file, table.branches[i].line}].diverges = true;
}

} // namespace

std::optional<Counts> countLaunch(PreparedLaunch& prepared, protocol::purpose::Count counting)
{
    protocol::Rewrite request = guardedRequestFor(prepared);
    request.purpose = counting;

    Counts counts;
    const bool hasCounted =
        tryExtraRun(prepared, "the counts", request, [&](const BuiltProgram& program) {
            const auto table =
                unpacked<CountTable>(program.rewritten->table.ofPasses.at(Pass::Count));
            const auto supply =
                [&](const protocol::HiddenArgument& hidden) -> protocol::KernelArgument {
                if (hidden.kind == protocol::HiddenArgument::Kind::Results)
                    return {protocol::KernelArgument::Kind::Results,
                            (table.firstFlag() + table.branches.size() + 1) * 8};
                return {protocol::KernelArgument::Kind::Scratch,
                        table.branches.size() * CountTable::watchedGroups * 4};
            };
            Launcher launcher(prepared, true, 10 * timeLimitOf(prepared.launch));
            launcher.start();
            for (std::size_t step = 0; step < prepared.plan.steps.size(); ++step)
                if (prepared.plan.runs(step))
                    addStep(table, launcher.run(program, step, supply).results,
                            prepared.plan.steps[step].repeat, counts);
        });
    std::ranges::sort(counts.strided, {}, &StridedAccess::where);
    return hasCounted ? std::optional(counts) : std::nullopt;
}

} // namespace clyde
