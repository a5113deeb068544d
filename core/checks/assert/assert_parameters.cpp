#include "checks/assert/assert_parameters.h"

#include "model/text.h"

namespace clyde {

void addAssertParameterFinding(PreparedLaunch& prepared, Launcher& launcher, std::size_t step)
{
    const PlannedStep& planned = prepared.plan.steps[step];
    const Array integers = launcher.fetch(planned.arguments[planned.arguments.size() - 2].number);
    const Array real = launcher.fetch(planned.arguments.back().number);
    const auto line = static_cast<unsigned>(loadAs<std::uint64_t>(integers.at(0)));
    if (line == 0)
        return;
    // The convention stores no file, so take the one that has a __LINE__ on that line.
    Location where{planned.kernel->where.file, line, 1};
    std::set<std::string> files;
    for (const Location& use : prepared.analysis.lineMacroUses)
        if (use.line == line)
            files.insert(use.file);
    if (!files.empty() && !files.contains(where.file))
        where.file = *files.begin();
    const std::string_view text = lineOf(prepared.report.program.sources[where.file], line);
    where.column = static_cast<unsigned>(std::min(text.find_first_not_of(" \t"), text.size())) + 1;

    const std::vector<NamedValue> values{{"unsigned", {loadNumber(integers.at(1), Scalar::ULong)}},
                                         {"signed", {loadNumber(integers.at(1), Scalar::Long)}},
                                         {"float", {loadNumber(real.at(0), Scalar::Float)}}};
    prepared.report.findings.push_back({.kind = FindingKind::Assertion,
                                        .message = excerpt(text, 120),
                                        .where = where,
                                        .step = static_cast<unsigned>(step),
                                        .countIsExact = false,
                                        .samples = {{.values = values, .hasIds = false}}});
}

} // namespace clyde
