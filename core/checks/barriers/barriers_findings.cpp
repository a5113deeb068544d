#include "checks/barriers/partings.h"
#include "log/wording.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

std::uint64_t turnOf(const FailureRecord& record)
{
    return integerOf<std::uint64_t>(record.sample.values.at(0));
}

/// "3, 5 and 8 to 11": those of `records` that took part in the same vote as `first`.
std::string idsInVoteOf(const FailureRecord& first, const std::vector<FailureRecord>& records,
                        unsigned dimensions)
{
    std::vector<std::pair<Size3, Size3>> runs;
    for (const FailureRecord& record : records) {
        if (record.sample.groupId != first.sample.groupId || turnOf(record) != turnOf(first))
            continue;
        const Size3& id = record.sample.globalId;
        if (!runs.empty() && runs.back().second == Size3{id[0] - 1, id[1], id[2]})
            runs.back().second = id;
        else
            runs.emplace_back(id, id);
    }
    constexpr std::size_t mostRuns = 4;
    const bool mayBeMore =
        runs.size() > mostRuns ||
        (records.size() == mostSamples && records.back().sample.groupId == first.sample.groupId);
    runs.resize(std::min(runs.size(), mostRuns));
    const std::vector<std::string> texts = mapped(runs, [&](const auto& run) {
        return idText(run.first, dimensions) +
               (run.first == run.second ? "" : " to " + idText(run.second, dimensions));
    });
    return texts.empty() ? "others"
                         : (mayBeMore ? join(texts, ", ") + ", ..." : listInWords(texts, "and"));
}

std::string cureFor(Parting::Kind kind)
{
    switch (kind) {
    case Parting::Kind::Branch:
        return "Take it out of the branch, and guard only the work around it.";
    case Parting::Kind::Return:
        return "In place of the early return, put the work under an `if`.";
    default:
        return "Give the loop the same turns in all of them, and guard the work in it.";
    }
}

} // namespace

template <>
Finding findingOf<Pass::Barriers>(const SiteFailures& failures, const SiteTable& table,
                                  const StepReport& step)
{
    Finding finding = plainFinding(failures, table, step);
    finding.seen = Seen::InVote;
    const Size3& group = failures.records.at(0).sample.groupId;
    const FailureRecord& first =
        *std::ranges::min_element(failures.records, {}, [&](const auto& record) {
            return std::pair(record.sample.groupId != group, turnOf(record));
        });
    const Parting parting = unpacked<Partings>(table.ofPasses.at(Pass::Barriers))
                                .at(integerOf<std::size_t>(first.sample.values.at(1)));
    const std::string& party = failures.site->variable;
    finding.message = fmt::format(
        "only part of a {} reaches {}. Work-items that do: {}. Work-items that do not: {}", party,
        failures.site->text, idsInVoteOf(first, failures.otherSide, finding.dimensions),
        idsInVoteOf(first, failures.records, finding.dimensions));
    finding.advice = fmt::format("All work-items of a {} must reach it, and as often. {}", party,
                                 cureFor(parting.kind));
    finding.related.insert(finding.related.begin(), parting.notes.begin(), parting.notes.end());
    for (Sample& sample : finding.samples)
        sample.values.clear();
    return finding;
}

} // namespace clyde
