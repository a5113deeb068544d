#include "run/device_pool.h"

#include "model/hints.h"
#include "model/remote.h"
#include "os/drivers.h"

#include <fmt/core.h>

namespace clyde {
namespace {

constexpr double listingSeconds = 30;

/// The list, or why there is none.
std::variant<DeviceList, std::string> tryListing(WorkerClient& worker)
{
    try {
        return worker.call(protocol::ListDevices(), listingSeconds);
    } catch (const WorkerDied& death) {
        return fmt::format("crashed while its devices were listed ({})", death.what());
    } catch (const os::TimedOut&) {
        return fmt::format("did not list its devices in {} s", listingSeconds);
    }
}

Finding driverProblem(const std::string& driver, const std::string& failure)
{
    return {.message = fmt::format("{} {}", driver, failure),
            .severity = Severity::Warning,
            .advice = "Install that driver again, or remove it. The other drivers can be used."};
}

Finding loadingProblem(const std::string& file, const std::string& reason)
{
    Finding problem = driverProblem("The OpenCL driver " + file, "does not load: " + reason);
    if (contains(reason, "version `"))
        problem.advice = "It needs a newer library than this system has. If it came with one, name "
                         "that in LD_PRELOAD.";
    else if (contains(reason, "No such file"))
        problem.advice = "Install the missing library, or remove the driver's file.";
    return problem;
}

Finding noDeviceProblem(const DeviceList& list, const std::string& host)
{
    const std::string where = host.empty() ? "" : " on " + host;
    if (!list.unloaded.empty()) {
        Finding problem =
            loadingProblem(list.unloaded.begin()->first, list.unloaded.begin()->second);
        return {.message = fmt::format("No driver works{}. {}", where, problem.message),
                .advice = fmt::format("{} {}.", problem.advice, hints::doctor.inTerminal)};
    }
    return {.message = fmt::format("No OpenCL device was found{}. Install a driver: `sudo apt "
                                   "install pocl-opencl-icd` runs kernels on any CPU",
                                   where),
            .advice =
                "For a GPU, install nvidia-opencl-icd, mesa-opencl-icd (AMD) or intel-opencl-icd."};
}

} // namespace

std::unique_ptr<WorkerClient> DevicePool::startWorker(const std::string& host,
                                                      const std::string& driverFile) const
{
    os::Environment environment =
        driverFile.empty() ? os::Environment() : os::environmentForDriver(driverFile);
    environment.insert(environment_.begin(), environment_.end());
    return std::make_unique<WorkerClient>(stop_, environment, host);
}

const DeviceList& DevicePool::list(std::string_view device)
{
    const std::optional<RemoteAddress> remote = parseRemote(device);
    const std::string host = remote ? remote->url() : "";
    const auto known = lists_.find(host);
    return known != lists_.end() ? known->second
                                 : lists_.emplace(host, listAnew(host)).first->second;
}

const Device& DevicePool::choose(const std::string& wanted)
{
    if (!chosen_.contains(wanted))
        chosen_.emplace(wanted, chooseDevice(list(wanted), wanted)).first->second.properties = {};
    return chosen_.at(wanted);
}

DeviceList DevicePool::listAnew(const std::string& host)
{
    auto worker = startWorker(host);
    auto listing = tryListing(*worker);
    DeviceList list;
    if (const auto* failure = std::get_if<std::string>(&listing)) {
        if (!host.empty())
            throw Refusal(
                fmt::format("An OpenCL driver on {} {}. `clyde devices` on that host says which",
                            host, *failure));
        // One broken driver takes the loader down.
        for (const std::string& file : os::installedDriverFiles())
            addAlone(file, list);
        if (list.problems.empty())
            list.problems.push_back(driverProblem("An OpenCL driver", *failure));
    } else {
        spares_[host] = std::move(worker);
        list = std::get<DeviceList>(std::move(listing));
        // Two drivers may need different versions of one library.
        for (const auto& [file, reason] : decltype(list.unloaded)(list.unloaded)) {
            if (host.empty())
                addAlone(file, list);
            else
                list.problems.push_back(loadingProblem(file, reason));
        }
    }
    for (Device& device : list.devices)
        device.host = host;
    if (list.devices.empty()) {
        const Finding none = noDeviceProblem(list, host);
        std::erase_if(list.problems, [&](const Finding& problem) {
            return contains(none.message, problem.message);
        });
        list.problems.push_back(none);
    }
    return list;
}

DeviceList DevicePool::listAlone(const std::string& driverFile) const
{
    auto listing = tryListing(*startWorker("", driverFile));
    if (const auto* failure = std::get_if<std::string>(&listing))
        return {.problems = {driverProblem("The OpenCL driver " + driverFile, *failure)}};
    DeviceList list = std::get<DeviceList>(std::move(listing));
    for (const auto& [file, reason] : list.unloaded)
        list.problems.push_back(loadingProblem(file, reason));
    return list;
}

void DevicePool::addAlone(const std::string& driverFile, DeviceList& list) const
{
    DeviceList own = listAlone(driverFile);
    list.problems.insert(list.problems.end(), own.problems.begin(), own.problems.end());
    list.unloaded.erase(driverFile);
    list.unloaded.merge(own.unloaded);
    for (Device& device : own.devices) {
        device.platformIndex =
            list.devices.empty() ? 0
                                 : list.devices.back().platformIndex + (device.index == 0 ? 1 : 0);
        device.driverFile = driverFile;
        list.devices.push_back(std::move(device));
    }
}

WorkerClient& DevicePool::workerFor(const Device& device)
{
    std::unique_ptr<WorkerClient>& worker = workers_[device.id()];
    if (worker && worker->isUsable())
        return *worker;
    worker = device.driverFile.empty() ? std::move(spares_[device.host]) : nullptr;
    if (!worker || !worker->isUsable())
        worker = startWorker(device.host, device.driverFile);
    worker->call(protocol::OpenDevice{device.loadedPlatformIndex, device.index});
    return *worker;
}

void DevicePool::dropSpent()
{
    std::erase_if(workers_,
                  [](const auto& entry) { return !entry.second || !entry.second->isUsable(); });
}

void DevicePool::endRun()
{
    dropSpent();
    for (const auto& [id, worker] : workers_)
        worker->endRun();
}

} // namespace clyde
