#include "decode/local_size_advice.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

void pointToDriversLocalSize(Report& report)
{
    for (Finding& finding : report.findings) {
        const bool isMismatch = finding.kind == FindingKind::Mismatch && report.steps.size() == 1;
        if (!isMismatch && (!finding.step || finding.buffer.empty() || finding.samples.empty()))
            continue;
        const StepReport& step = report.steps.at(finding.step.value_or(0));
        const auto kernel =
            std::ranges::find(report.program.kernels, step.kernel, &Signature::name);
        if (kernel == report.program.kernels.end() || !kernel->usesLocalMemory || !step.range ||
            step.range->local || !step.chosenLocal)
            continue;
        const Parameter* parameter = kernel->parameter(finding.buffer);
        if (isMismatch || parameter == nullptr || !parameter->takesBuffer())
            finding.advice = trim(fmt::format(
                "No local size was given, and the driver chose {}. If the kernel's __local memory "
                "is laid out for another, give that local size. {}",
                sizeText(*step.chosenLocal, step.range->dimensions), finding.advice));
    }
}

} // namespace clyde
