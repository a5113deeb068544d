#include "checks/probe/probing.h"

#include "checks/look/looker.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

void warnOfFailures(Looker& looker, const ProbedValues& values)
{
    std::uint64_t count = 0;
    std::uint64_t first = 0;
    for (std::uint64_t item = 0; item < values.range.items(); ++item)
        if (values.fails(item) && count++ == 0)
            first = item;
    if (count > 0)
        looker.report.findings.push_back(
            {.message = fmt::format("`{}` has no value in {}, where it divides by zero or reads "
                                    "out of bounds; the first is {}",
                                    excerpt(values.probe.expression), counted(count, "work-item"),
                                    values.idTextOf(first)),
             .where = values.probe.line,
             .severity = Severity::Warning});
}

} // namespace

void addProbe(Looker& looker, Probe asked)
{
    asked.line = looker.inSources(asked.line);
    looker.look(asked, "the probe", [&](const BuiltProgram& program) {
        auto values = std::make_shared<ProbedValues>(ProbedValues{
            .probe = asked,
            .type = unpacked<Type>(program.rewritten->table.ofPasses.at(Pass::Probe))});
        for (std::size_t step = looker.namedStep ? looker.askedStep() : 0;
             step <= looker.askedStep(); ++step) {
            if (!looker.plan.runs(step))
                continue;
            const NDRange& range = looker.plan.steps[step].facts.range;
            const std::uint64_t words = range.items() * (1 + values->type.count);
            if (words > looker.prepared.device.largestAllocation / 8)
                throw Refusal(
                    fmt::format(
                        "The probe needs {}, more than the device allows: use fewer work-items",
                        sizeInWords(words * 8)),
                    asked.line);
            std::vector<std::uint64_t> results =
                looker.runUpTo(program, step, {asked.visit, 1}, words).results;
            if (values->words.empty() || std::ranges::any_of(results, std::identity()))
                *values = {asked, static_cast<unsigned>(step), range, values->type,
                           std::move(results)};
        }
        looker.report.answers.probes.push_back(values);
        warnOfFailures(looker, *values);
    });
}

} // namespace clyde
