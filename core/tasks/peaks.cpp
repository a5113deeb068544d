#include "tasks/peaks.h"

#include "data/stores/notebook.h"
#include "embedded/peaksSource.h"
#include "model/text.h"

#include <bit>
#include <fmt/core.h>

namespace clyde {
namespace {

constexpr std::uint64_t readsOfItem = 16;
constexpr double flopsOfItem = 4096;

/// Two steps that read `bytes`, and one that computes in `items` work-items.
Launch peakLaunch(const Device& device, unsigned lanes, std::uint64_t bytes, std::uint64_t items)
{
    const std::string vector = Type::of(Scalar::Float, lanes).name;
    std::vector<std::string> stairs;
    std::vector<std::string> terms;
    for (unsigned lane = 0; lane < lanes; ++lane) {
        stairs.push_back(std::to_string(lane));
        terms.push_back(lanes == 1 ? "v" : fmt::format("v.s{:x}", lane));
    }
    Launch launch{.source = "/peaks.cl",
                  .defines = {{"VECTOR", vector},
                              {"LANES", std::to_string(lanes)},
                              {"STAIRS", fmt::format("({})({})", vector, join(stairs, ", "))},
                              {"SUM(v)", "(" + join(terms, " + ") + ")"}},
                  .device = device.id(),
                  .debug = false,
                  .timeoutSeconds = 60};
    launch.unsavedText[launch.source] = embedded::peaksSource;
    const std::uint64_t vectors = bytes / 4 / lanes;
    launch.buffers = {{"in", fmt::format("zeros[{}]", vectors)},
                      {"out", fmt::format("zeros[{}]", std::max(vectors / readsOfItem, items))}};
    const std::string local = std::to_string(std::bit_floor(
        std::min<std::uint64_t>({256, device.maxGroupSize, device.maxItemSizes[0]})));
    for (const char* kernel : {"read_by_group", "read_by_launch"})
        launch.steps.push_back({kernel, {std::to_string(vectors / readsOfItem)}, {local}});
    launch.steps.push_back(
        {"multiply_and_add", {std::to_string(items)}, {local}, {}, {{"seed", "1.3"}}});
    return launch;
}

} // namespace

void addPeaks(Session& session, const RunOptions& options, bool measuresAgain, Report& report)
{
    const Device& device = *report.device;
    const DeviceList listed = session.devices(device.id());
    std::string key;
    for (const Property& property : chooseDevice(listed, device.id()).properties)
        if (property.name == "CL_DEVICE_NAME" || property.name == "CL_DRIVER_VERSION" ||
            property.name == "CL_DEVICE_MAX_COMPUTE_UNITS")
            key += property.text + ";";
    Notebook kept("peaks");
    if (const auto row = kept.rows().find(key);
        row != kept.rows().end() && row->second.size() == 2 && !measuresAgain) {
        report.answers.profile->peaks = {toDouble(parseNumber(row->second[0]).value_or(1.0)),
                                         toDouble(parseNumber(row->second[1]).value_or(1.0))};
        return;
    }
    if (device.driver.isSimulator)
        return;

    // Far more than any cache holds.
    const bool isGpu = device.type == "gpu";
    const std::uint64_t bytes = std::bit_floor(std::min<std::uint64_t>(
        {isGpu ? 2048U << 20U : 512U << 20U, device.largestAllocation, device.globalMemory / 4}));
    const std::uint64_t items = isGpu ? 1U << 23U : 1U << 16U;
    Peaks peaks;
    for (unsigned power = 0; power < 5; ++power) {
        if (options.onProgress)
            options.onProgress({"Measuring the device's peaks", power / 5.0});
        const Report run =
            session.run(peakLaunch(device, 1U << power, bytes, items), {.repeat = 3});
        report.wasStopped = run.wasStopped;
        if (!run.timings) {
            report.findings.push_back(
                {.kind = FindingKind::Launch,
                 .message = "The device's peaks could not be measured. " +
                            (run.findings.empty() ? "" : run.findings.back().message),
                 .severity = Severity::Warning});
            return;
        }
        peaks.bytes =
            std::max(peaks.bytes, 1000 * static_cast<double>(bytes) /
                                      std::min(run.steps[0].kernelMs, run.steps[1].kernelMs));
        peaks.flops = std::max(peaks.flops, 1000 * static_cast<double>(items) * flopsOfItem /
                                                run.steps[2].kernelMs);
    }
    kept.write(key, {toText(peaks.bytes), toText(peaks.flops)});
    report.answers.profile->peaks = peaks;
}

} // namespace clyde
