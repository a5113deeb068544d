#include "hosts/capture.h"

#include "data/stores/capture_index.h"
#include "hosts/captured_launch.h"
#include "model/hints.h"
#include "model/text.h"
#include "os/files.h"
#include "os/launch_tally.h"
#include "os/spawn.h"
#include "os/system.h"
#include "protocol/codec.h"
#include "run/device_pool.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

namespace fs = std::filesystem;

/// Removes the journal when it goes, and the data folder if nothing was put in it.
class Journal {
public:
    explicit Journal(const std::string& folder) : paths{fs::absolute(folder)}
    {
        os::makeFolder(folder);
        std::error_code error;
        if (fs::exists(captureIndexPath(folder)) || fs::exists(paths.folder(), error))
            throw Refusal(fmt::format(
                "{} holds a capture already: choose another folder, or remove this one", folder));
        os::makeFolder(paths.folder());
    }
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal()
    {
        std::error_code error;
        fs::remove_all(paths.folder(), error);
        fs::remove(paths.dataFolder(), error);
    }

    const protocol::JournalPaths paths;
};

os::Environment layerEnvironment(const protocol::JournalPaths& paths)
{
    const std::string layers = os::environmentVariable("OPENCL_LAYERS");
    return {{"OPENCL_LAYERS",
             os::helperFile("libclyde-capture.so") + (layers.empty() ? "" : ":" + layers)},
            {protocol::captureVariable, paths.capture},
            // From its cache, PyOpenCL would give the driver only binaries.
            {"PYOPENCL_NO_CACHE", "1"}};
}

/// For a program in which the layer was never loaded.
std::string whyNotLoaded(const protocol::JournalPaths& paths, const os::LaunchTally& tally)
{
    const os::StopSignal stop;
    const DeviceList list = DevicePool(stop, layerEnvironment(paths)).list();
    if (list.devices.empty())
        return list.problems.back().message;
    const std::string cure = "ocl-icd 2.3 and later has them (Debian's ocl-icd-libopencl1): put "
                             "its libOpenCL.so.1 in LD_PRELOAD";
    return tally.processes == 0
               ? "This machine's OpenCL loader has no layers, so Clyde cannot see into a "
                 "program. " +
                     cure
               : "The program never started OpenCL; or it cleared its environment, or brings a "
                 "loader of its own that has no layers. " +
                     cure;
}

void writeLaunches(Session& session, const CaptureRequest& request,
                   const protocol::JournalPaths& paths, std::uint64_t count, Capture& capture)
{
    std::map<std::string, CapturedProgram> programs;
    std::map<std::string, std::vector<protocol::RecordedLaunch>> ofBuilds;
    const std::size_t digits = std::max<std::size_t>(std::to_string(count).size(), 3);
    for (std::uint64_t serial = 1; serial <= count; ++serial) {
        if (!fs::exists(paths.launch(serial)))
            continue;
        const auto recorded =
            protocol::decode<protocol::RecordedLaunch>(os::readBytes(paths.launch(serial)));
        CapturedLaunch& entry = capture.launches.emplace_back(CapturedLaunch{
            recorded.kernel, recorded.number, recorded.device, "", recorded.problem});
        if (!recorded.problem.empty())
            continue;
        try {
            if (!programs.contains(recorded.program))
                programs[recorded.program] =
                    writeProgram(session,
                                 protocol::decode<protocol::RecordedProgram>(
                                     os::readBytes(paths.program(recorded.program))),
                                 fmt::format("{}/programs/{}-{}", request.folder,
                                             plainFileName(recorded.kernel.substr(0, 80)),
                                             recorded.program.substr(0, 6)),
                                 deviceNamed(session, recorded.device));
            const CapturedProgram& program = programs[recorded.program];
            capture.origins.insert(program.origins.begin(), program.origins.end());
            const std::string file = fmt::format("{:0{}}-{}.toml", serial, digits,
                                                 plainFileName(recorded.kernel.substr(0, 80)));
            writeLaunch(recorded, ofBuilds[recorded.build], program, request,
                        request.folder + "/" + file, entry);
            ofBuilds[recorded.build].push_back(recorded);
            entry.file = file;
        } catch (const Refusal& refusal) {
            entry.remark = refusal.what();
        }
    }
}

} // namespace

std::string deviceNamed(Session& session, const std::string& name)
{
    for (const Device& device : session.devices().devices)
        if (trim(device.name) == trim(name))
            return device.id();
    return {};
}

Capture captureProgram(Session& session, const CaptureRequest& request)
{
    const Journal journal(request.folder);
    os::makeFolder(journal.paths.dataFolder());
    os::writeFileUnsynced(journal.paths.filter(), protocol::encode(request.filter));
    const auto tally = os::LaunchTally::open(journal.paths.tally());
    os::Spawn program{request.command, layerEnvironment(journal.paths)};
    if (request.keepsStdoutClear)
        program.descriptors[fileno(stdout)] = fileno(stderr);
    const os::Ending ending = os::runInForeground(program, request.meanwhile);

    Capture capture{request.command, ending.shellStatus(), ending.text()};
    capture.wasKilled = ending.signal != 0;
    for (const os::LaunchTally::Kernel& kernel : tally->kernels)
        if (kernel.launches > 0)
            capture.launchCounts[kernel.name.data()] += kernel.launches;
    if (tally->processes == 0)
        capture.remarks.push_back(whyNotLoaded(journal.paths, *tally));
    else if (tally->failure[0] != 0)
        capture.remarks.push_back(
            fmt::format("Recording stopped early. {}", tally->failure.data()));
    else if (tally->isClosed)
        capture.remarks.push_back(
            fmt::format("Recording stopped at the size limit of {}. {}, or choose launches {}",
                        sizeInWords(request.filter.sizeLimit), hints::captureSize.inTerminal,
                        hints::capturedLaunches.inTerminal));
    const std::vector<std::string> names =
        mapped(capture.launchCounts, [](const auto& entry) { return entry.first; });
    for (const std::string& pattern : request.filter.kernels)
        if (!names.empty() && std::ranges::none_of(names, [&](const std::string& name) {
                return CaptureFilter{{pattern}}.takesKernel(name);
            }))
            capture.remarks.push_back(fmt::format("The program launched no kernel `{}`. {}",
                                                  pattern, suggestName(pattern, names)));
    writeLaunches(session, request, journal.paths, tally->records, capture);
    writeCaptureIndex(capture, request.folder);
    return capture;
}

} // namespace clyde
