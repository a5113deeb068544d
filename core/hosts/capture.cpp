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
#include "runtime/driver_table.h"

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

void appendToVariable(os::Environment& environment, const char* variable, const std::string& item)
{
    const std::string before = os::environmentVariable(variable);
    environment[variable] = before.empty() ? item : before + ":" + item;
}

os::Environment layerEnvironment(const protocol::JournalPaths& paths)
{
    const std::string layers = os::environmentVariable("OPENCL_LAYERS");
    os::Environment environment{{"OPENCL_LAYERS", os::helperFile("libclyde-capture.so") +
                                                      (layers.empty() ? "" : ":" + layers)},
                                {protocol::captureVariable, paths.capture}};
    // The archive brings a loader, since that of an older system has no layers.
    if (const std::string loader = os::programBeside("opencl-loader"); fs::exists(loader))
        appendToVariable(environment, "LD_LIBRARY_PATH", loader);
    return environment;
}

/// A cache that was filled without Clyde holds binaries whose source it cannot know. These are left
/// as they are, and not used.
void avoidOwnCaches(os::Spawn& program)
{
    program.environment.insert({{"PYOPENCL_NO_CACHE", "1"}, {"OPENCV_OPENCL_CACHE_ENABLE", "0"}});
    if (fs::path(program.words.at(0)).stem() == "hashcat")
        program.environment["XDG_CACHE_HOME"] = programCacheFolder() + "/source-caches";
}

/// Lets the layer see `free`. A preload's path can have no space or colon.
void preloadLayer(os::Spawn& program)
{
    const std::string layer = os::helperFile("libclyde-capture.so");
    if (layer.find_first_of(" :") != std::string::npos)
        return;
    appendToVariable(program.environment, "LD_PRELOAD", layer);
    // AddressSanitizer would refuse to start behind it.
    appendToVariable(program.environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

os::Ending runProgram(const CaptureRequest& request, const protocol::JournalPaths& paths)
{
    os::Spawn program{request.command, layerEnvironment(paths)};
    using Calls = protocol::LayerSettings::Calls;
    if (request.calls != Calls::Timed)
        avoidOwnCaches(program);
    if (request.calls == Calls::Checked)
        preloadLayer(program);
    for (const std::string& variable : runtime::unsoundOptimisations())
        if (request.twins && os::environmentVariable(variable.c_str()).empty())
            program.environment[variable] = "0";
    if (request.keepsStdoutClear)
        program.descriptors[fileno(stdout)] = fileno(stderr);
    const std::shared_ptr<void> service = request.serve ? request.serve(paths.folder()) : nullptr;
    return os::runInForeground(program, request.meanwhile);
}

void takeCounts(const os::LaunchTally& tally, Capture& capture)
{
    for (const os::LaunchTally::Kernel& kernel : tally.kernels) {
        if (kernel.launches == 0)
            continue;
        capture.launchCounts[kernel.name.data()] += kernel.launches;
        capture.checkedCounts[kernel.name.data()] += kernel.checked;
        if (kernel.begun > kernel.checked)
            capture.unfinishedCounts[kernel.name.data()] += kernel.begun - kernel.checked;
    }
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
                    writeProgram(protocol::decode<protocol::RecordedProgram>(
                                     os::readBytes(paths.program(recorded.program))),
                                 fmt::format("{}/programs/{}-{}", request.folder,
                                             plainFileName(recorded.kernel.substr(0, 80)),
                                             recorded.program.substr(0, 6)),
                                 [&](Launch launch) {
                                     launch.device = deviceNamed(session, recorded.device);
                                     return session.analyse(launch);
                                 });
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

std::string programCacheFolder()
{
    return fs::absolute(os::userCacheFolder("programs"));
}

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
    std::error_code ignored;
    fs::create_directories(programCacheFolder(), ignored);
    os::writeFileUnsynced(journal.paths.settings(),
                          protocol::encode(protocol::LayerSettings{
                              request.filter, programCacheFolder(), request.twins, request.calls}));
    const auto tally = os::LaunchTally::open(journal.paths.tally());
    const os::Ending ending = runProgram(request, journal.paths);

    Capture capture{request.command, ending.shellStatus(), ending.text()};
    capture.wasKilled = ending.signal != 0;
    takeCounts(*tally, capture);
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
