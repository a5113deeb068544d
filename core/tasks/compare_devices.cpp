#include "tasks/compare_devices.h"

#include "data/compare/compare.h"
#include "plan/launch_edits.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

Report runOnTwoDevices(Session& session, const Launch& launch, RunOptions options,
                       const std::string& otherDevice, const Tolerance& tolerance)
{
    options.downloadsAll = true;
    Report report = session.run(launch, options);
    if (!report.timings)
        return report;
    Launch otherLaunch = withGuesses(launch, report);
    otherLaunch.device = otherDevice;
    otherLaunch.expectedBuffers.clear();
    const Report other = session.run(otherLaunch, options);
    const std::string label = "device " + (other.device ? other.device->id() : otherDevice);

    const std::vector<Finding> own = report.findings;
    for (Finding finding : other.findings) {
        const auto isSame = [&](const Finding& known) {
            return known.kind == finding.kind && known.where == finding.where &&
                   known.step == finding.step;
        };
        if (std::ranges::any_of(own, isSame))
            continue;
        finding.advice = fmt::format("Only on {}. {}", label, finding.advice);
        report.findings.push_back(std::move(finding));
    }
    report.wasStopped = other.wasStopped;
    if (!other.timings)
        return report;
    for (const BufferReport& buffer : report.buffers)
        if (auto mismatch =
                compareArrays(buffer.name, *buffer.after, *other.buffer(buffer.name)->after,
                              tolerance, label + " gives"))
            report.findings.push_back(std::move(*mismatch));
    return report;
}

} // namespace clyde
