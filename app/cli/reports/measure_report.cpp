#include "cli/reports/measure_report.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

using OrderedJson = nlohmann::ordered_json;

double inMilliseconds(std::uint64_t nanoseconds)
{
    return static_cast<double>(nanoseconds) / 1e6;
}

template <typename Value>
OrderedJson valueOrNull(const std::optional<Value>& value)
{
    return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson workJson(const Work& work)
{
    OrderedJson json{{"flops", work.flops}};
    for (std::size_t space = 0; space < countedSpaces.size(); ++space) {
        json["read"][std::string(countedSpaces.at(space))] = work.read.at(space);
        json["written"][std::string(countedSpaces.at(space))] = work.written.at(space);
    }
    return json;
}

OrderedJson countsJson(const Counts& counts)
{
    OrderedJson json = workJson(counts.total);
    json["lines"] = json["strided"] = OrderedJson::array();
    for (const auto& [where, line] : counts.lines) {
        if (workText(line.work).empty())
            continue;
        json["lines"].push_back({{"file", where.file}, {"line", where.line}});
        json["lines"].back().update(workJson(line.work));
    }
    for (const StridedAccess& access : counts.strided)
        json["strided"].push_back({{"file", access.where.file},
                                   {"line", access.where.line},
                                   {"column", access.where.column},
                                   {"access", access.text},
                                   {"stride", access.stride},
                                   {"is_regular", access.isRegular}});
    return json;
}

} // namespace

std::string profileText(const Report& report)
{
    const Profile& profile = *report.answers.profile;
    std::string text = "\n";
    const std::vector<Distribution::Bin> bins = profile.times.histogram(8);
    const std::size_t tallest = std::ranges::max(bins, {}, &Distribution::Bin::count).count;
    for (const Distribution::Bin& bin : bins)
        text += fmt::format("{:>12} {:>5} {}\n", durationText(bin.from), bin.count,
                            std::string(bin.count * 40 / tallest, '#'));
    text += fmt::format("\n{:<24}{:>11}{:>11}{:>11}{:>11}\n", "Timeline, ms", "queued", "submitted",
                        "started", "ended");
    for (const auto& [name, times, isKernel] : profile.timeline)
        text += fmt::format("{:<24}{:>11.3f}{:>11.3f}{:>11.3f}{:>11.3f}\n", excerpt(name, 20),
                            inMilliseconds(times.queued), inMilliseconds(times.submitted),
                            inMilliseconds(times.started), inMilliseconds(times.ended));
    text += "\n";
    const Counts counts = profile.counts.value_or(Counts());
    for (const auto& [where, line] : counts.lines)
        if (const std::string work = workText(line.work); !work.empty())
            text += fmt::format("{}:{}: {}\n", where.file, where.line, work);
    for (const StridedAccess& access : counts.strided)
        text += fmt::format("{}:{}:{}: note: {}\n", access.where.file, access.where.line,
                            access.where.column, access.message());
    return text + (counts.lines.empty() ? "" : "\n") + summaryText(profile);
}

std::string tuningText(const Tuning& tuning)
{
    constexpr std::size_t shownOfEach = 10;
    std::vector<std::vector<std::string>> rows{tuning.headings()};
    std::map<Candidate::Status, std::size_t> counts;
    for (const Candidate& candidate : tuning.candidates)
        if (++counts[candidate.status] <= shownOfEach || candidate.isStart)
            rows.emplace_back(tuning.cellsOf(candidate)).back() =
                candidate.isStart ? "(the start) " + candidate.problem
                                  : excerpt(candidate.problem, 90);
    std::vector<std::size_t> widths(rows[0].size());
    for (const auto& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size() + 2);
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column)
            line += fmt::format("{:<{}}", row[column], widths[column]);
        text += std::string(trim(line)) + "\n";
    }
    if (const std::size_t hidden = tuning.candidates.size() + 1 - rows.size(); hidden > 0)
        text += fmt::format("and {} more, which --csv and --json give\n", hidden);
    return text + tuning.outcomeText() + "\n";
}

OrderedJson profileJson(const Profile& profile)
{
    const Distribution& times = profile.times;
    OrderedJson json{{"median_ms", times.median()},   {"minimum_ms", times.quantile(0)},
                     {"spread_ms", times.spread()},   {"is_stable", times.isStable()},
                     {"samples_ms", times.samples()}, {"kernels", OrderedJson::array()}};
    for (const auto& [name, at, isKernel] : profile.timeline)
        json["timeline"].push_back({{"name", name},
                                    {"queued_ms", inMilliseconds(at.queued)},
                                    {"submitted_ms", inMilliseconds(at.submitted)},
                                    {"started_ms", inMilliseconds(at.started)},
                                    {"ended_ms", inMilliseconds(at.ended)}});
    for (const KernelResources& kernel : profile.kernels)
        json["kernels"].push_back({{"name", kernel.kernel},
                                   {"local_bytes", kernel.localMemory},
                                   {"private_bytes", kernel.privateMemory},
                                   {"largest_group", kernel.largestGroup},
                                   {"preferred_multiple", kernel.preferredMultiple},
                                   {"registers", valueOrNull(kernel.registers)},
                                   {"spilled_bytes", valueOrNull(kernel.spilledBytes)}});
    json["counts"] = profile.counts ? countsJson(*profile.counts) : OrderedJson();
    json["peaks"] = profile.peaks ? OrderedJson{{"bytes_per_second", profile.peaks->bytes},
                                                {"flops_per_second", profile.peaks->flops}}
                                  : OrderedJson();
    json["baseline"] = profile.change ? OrderedJson{{"ratio", profile.change->ratio},
                                                    {"is_clear", profile.change->isClear}}
                                      : OrderedJson();
    return json;
}

OrderedJson resultsJson(const Tuning& tuning)
{
    OrderedJson results = OrderedJson::array();
    for (const Candidate& candidate : tuning.candidates) {
        OrderedJson locals = OrderedJson::array();
        for (std::size_t step = 0; step < candidate.locals.size(); ++step) {
            const std::optional<Size3>& local = candidate.locals[step];
            locals.push_back(local ? OrderedJson(std::vector(
                                         local->begin(), local->begin() + tuning.dimensions[step]))
                                   : OrderedJson());
        }
        OrderedJson defines = OrderedJson::object();
        for (const Binding& define : candidate.defines) {
            const OrderedJson number = OrderedJson::parse(define.text, nullptr, false);
            defines[define.name] = number.is_number() ? number : OrderedJson(define.text);
        }
        results.push_back({{"local", locals.back()},
                           {"defines", defines},
                           {"status", nameOf(candidate.status)},
                           {"kernel_ms", candidate.kernelMs > 0 ? OrderedJson(candidate.kernelMs)
                                                                : OrderedJson()},
                           {"locals", locals},
                           {"problem", candidate.problem.empty() ? OrderedJson()
                                                                 : OrderedJson(candidate.problem)},
                           {"is_start", candidate.isStart}});
    }
    return results;
}

} // namespace clyde
