#pragma once

#include "run/worker_client.h"

#include <memory>

namespace clyde {

/// The devices, and one warm worker for each that is in use.
class DevicePool {
public:
    /// `environment` is that of its workers.
    explicit DevicePool(const os::StopSignal& stop, os::Environment environment = {})
        : stop_(stop), environment_(std::move(environment))
    {
    }

    /// Those of this machine, or of the host that `device` names. Asks the drivers the first time.
    const DeviceList& list(std::string_view device = {});
    /// Without its properties, which every copy of a report would else take along.
    const Device& choose(const std::string& wanted);
    /// What one of this machine's drivers offers when it is loaded alone, or why it offers nothing.
    DeviceList listAlone(const std::string& driverFile) const;
    /// Starts a new one if the last is spent.
    WorkerClient& workerFor(const Device& device);
    /// Ends the workers that crashed, hung or were stopped.
    void dropSpent();
    /// Does that, and tells the others that a run is over.
    void endRun();

    /// What the device has said about macros under these compiler options, so far.
    DeviceMacros& macrosOf(const Device& device, const std::string& options)
    {
        return macros_[{device.id(), options}];
    }

private:
    DeviceList listAnew(const std::string& host);
    void addAlone(const std::string& driverFile, DeviceList& list) const;
    /// With a `driverFile`, the worker loads that driver alone.
    std::unique_ptr<WorkerClient> startWorker(const std::string& host,
                                              const std::string& driverFile = {}) const;

    const os::StopSignal& stop_;
    os::Environment environment_;
    /// By host.
    std::map<std::string, DeviceList> lists_;
    std::map<std::string, Device> chosen_;
    /// The worker that made each list: its drivers are started already, which can take seconds.
    std::map<std::string, std::unique_ptr<WorkerClient>> spares_;
    std::map<std::string, std::unique_ptr<WorkerClient>> workers_;
    std::map<std::pair<std::string, std::string>, DeviceMacros> macros_;
};

} // namespace clyde
