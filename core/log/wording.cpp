#include "log/wording.h"

namespace clyde {

Finding plainFinding(const SiteFailures& failures, const SiteTable& table, const StepReport& step)
{
    const Site& site = *failures.site;
    Finding finding{.kind = site.kind,
                    .message = site.text,
                    .where = site.where,
                    .advice = site.advice,
                    .count = failures.count,
                    .countIsExact = failures.countIsExact,
                    .related = site.related,
                    .dimensions = step.range.value_or(NDRange()).dimensions,
                    .function = table.functions.at(site.function).name};
    for (const FailureRecord& record : failures.records)
        finding.samples.push_back(record.sample);
    for (Note& caller : callersOf(table, site.function, failures.records.at(0).path))
        finding.related.push_back(std::move(caller));

    return finding;
}

} // namespace clyde
