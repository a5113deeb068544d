#pragma once

#include "session/worker_client.h"

#include <memory>

namespace clyde {

/// The devices, and one warm worker for each that is in use.
class DevicePool {
public:
    /// `environment` is that of its workers.
    explicit DevicePool(const ipc::StopSignal& stop, WorkerClient::Environment environment = {})
        : stop_(stop), environment_(std::move(environment))
    {
    }

    /// Asks the drivers the first time.
    const DeviceList& list();
    /// Starts a new one if the last is spent.
    WorkerClient& workerFor(const Device& device);
    /// Ends the workers that crashed, hung or were stopped.
    void dropSpent();

    /// What the device has said about macros under these compiler options, so far.
    DeviceMacros& macrosOf(const Device& device, const std::string& options)
    {
        return macros_[{device.id(), options}];
    }

private:
    DeviceList listEachDriver(const std::string& failure);
    /// With a `driverFile`, the worker loads that driver alone.
    std::unique_ptr<WorkerClient> startWorker(const std::string& driverFile) const;

    const ipc::StopSignal& stop_;
    WorkerClient::Environment environment_;
    std::optional<DeviceList> list_;
    /// The worker that made the list: its drivers are started already, which can take seconds.
    std::unique_ptr<WorkerClient> spare_;
    std::map<std::string, std::unique_ptr<WorkerClient>> workers_;
    std::map<std::pair<std::string, std::string>, DeviceMacros> macros_;
};

} // namespace clyde
