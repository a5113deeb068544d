#include "run/device_pool.h"

#include "model/remote.h"
#include "os/system.h"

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

} // namespace

std::unique_ptr<WorkerClient> DevicePool::startWorker(const std::string& host,
                                                      const std::string& driverFile) const
{
    os::Environment environment = environment_;
    if (!driverFile.empty())
        environment["OCL_ICD_VENDORS"] = driverFile;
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

DeviceList DevicePool::listAnew(const std::string& host)
{
    auto worker = startWorker(host);
    auto listing = tryListing(*worker);
    const auto* failure = std::get_if<std::string>(&listing);
    if (failure != nullptr && !host.empty())
        throw Refusal(fmt::format(
            "An OpenCL driver on {} {}. `clyde devices` on that host says which", host, *failure));
    if (failure == nullptr)
        spares_[host] = std::move(worker);
    DeviceList list =
        failure != nullptr ? listEachDriver(*failure) : std::get<DeviceList>(std::move(listing));
    for (Device& device : list.devices)
        device.host = host;
    if (list.devices.empty())
        list.problems.push_back(
            {.message =
                 fmt::format("No OpenCL device was found{}. Install a driver: `sudo apt install "
                             "pocl-opencl-icd` runs kernels on any CPU",
                             host.empty() ? "" : " on " + host),
             .advice = "For a GPU, install nvidia-opencl-icd, mesa-opencl-icd (AMD) or "
                       "intel-opencl-icd."});
    return list;
}

/// One broken driver takes the loader down, so each is tried in a process of its own.
DeviceList DevicePool::listEachDriver(const std::string& failure)
{
    DeviceList all;
    unsigned platforms = 0;
    for (const std::string& file : os::installedDriverFiles()) {
        auto listing = tryListing(*startWorker("", file));
        if (const auto* own = std::get_if<std::string>(&listing)) {
            all.problems.push_back(driverProblem("The OpenCL driver " + file, *own));
            continue;
        }
        for (Device& device : std::get<DeviceList>(listing).devices) {
            platforms += device.index == 0 ? 1 : 0;
            device.platformIndex = platforms - 1;
            device.driverFile = file;
            all.devices.push_back(std::move(device));
        }
    }
    if (all.problems.empty())
        all.problems.push_back(driverProblem("An OpenCL driver", failure));
    return all;
}

WorkerClient& DevicePool::workerFor(const Device& device)
{
    std::unique_ptr<WorkerClient>& worker = workers_[device.id()];
    if (worker && worker->isUsable())
        return *worker;
    worker = std::move(spares_[device.host]);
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
