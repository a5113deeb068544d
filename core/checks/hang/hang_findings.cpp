#include "checks/hang/loop_verdict.h"
#include "log/wording.h"

#include <fmt/core.h>

namespace clyde {

template <>
Finding findingOf<Pass::Hang>(const SiteFailures& failures, const SiteTable& table,
                              const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding = plainFinding(failures, table, step);
    static const std::map<LoopVerdict, std::string_view> reasons{
        {LoopVerdict::Repeats, "does not end: all that its exits depend on repeats"},
        {LoopVerdict::Waits, "does not end: it waits for a value that no work-item changes"},
        {LoopVerdict::NeverFalse,
         "does not end: its condition is true for every value of the type"},
        {LoopVerdict::StepsOver,
         "does not end: its counter steps over the value that would end it"},
        {LoopVerdict::MovesAway, "does not end: its counter moves away from the bound"},
    };
    const auto reason =
        reasons.find(static_cast<LoopVerdict>(integerOf<int>(finding.samples[0].values.at(0))));
    finding.count = finding.samples.size();
    finding.countIsExact = false;
    finding.message = fmt::format(
        "the loop{} {}", site.text.empty() ? "" : " on `" + site.text + "`",
        reason != reasons.end() ? reason->second : "runs for more than 67 million turns");
    for (Sample& sample : finding.samples)
        sample.values.erase(sample.values.begin());
    return finding;
}

} // namespace clyde
