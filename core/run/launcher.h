#pragma once

#include "plan/plan.h"
#include "run/builder.h"

#include <cstring>

namespace clyde {

template <typename Value>
protocol::KernelArgument valueArgument(Value value)
{
    protocol::KernelArgument argument{.value = std::vector<std::uint8_t>(sizeof value)};
    std::memcpy(argument.value.data(), &value, sizeof value);
    return argument;
}

/// Moves a plan's buffers to and from one device, and launches its steps there.
class Launcher {
public:
    /// Gives the hidden arguments that the plan alone does not settle.
    using Supply = std::function<protocol::KernelArgument(const protocol::HiddenArgument&)>;

    /// With `keepsInputs`, starting again needs no upload.
    Launcher(DevicePool& pool, const Device& device, const Plan& plan, bool keepsInputs,
             double timeLimit)
        : device(device), plan(plan), timeLimit(timeLimit), pool_(pool), keepsInputs_(keepsInputs)
    {
    }

    /// Puts every buffer in its state before the first step, on a new worker if the last is spent.
    /// Returns the device's milliseconds.
    double start();
    /// Again after `start`, for the buffers that the steps can write.
    void restart();
    WorkerClient::KernelResult run(const BuiltProgram& program, std::size_t step,
                                   const Supply& supply = {});
    Array fetch(std::size_t buffer);

    /// Only after `start`.
    WorkerClient& worker() const { return *worker_; }
    std::string takePrinted() const { return worker_ != nullptr ? worker_->takePrinted() : ""; }
    /// Of the last `fetch`.
    const CommandTimes& downloadTimes() const { return downloadTimes_; }
    double downloadMs() const { return downloadMs_; }

    const Device& device;
    const Plan& plan;
    /// For each step, in seconds.
    double timeLimit;

private:
    WorkerClient::KernelResult launch(const BuiltProgram& program, std::size_t step,
                                      bool onlyScreens, const Supply& supply);

    DevicePool& pool_;
    bool keepsInputs_;
    WorkerClient* worker_ = nullptr;
    double downloadMs_ = 0;
    CommandTimes downloadTimes_;
};

/// Of the plan's steps, on this device.
protocol::Rewrite rewriteRequestFor(const Plan& plan, const Device& device, Checks checks);

/// For each step, in seconds.
double timeLimitOf(const Launch& launch);

} // namespace clyde
