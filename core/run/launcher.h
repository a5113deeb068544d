#pragma once

#include "run/prepared_launch.h"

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
    Launcher(PreparedLaunch& prepared, bool keepsInputs, double timeLimit)
        : Launcher(prepared.pool, prepared.device, prepared.plan, keepsInputs, timeLimit)
    {
        prepared_ = &prepared;
    }
    /// For a plan that stays in its first frame.
    Launcher(DevicePool& pool, const Device& device, const Plan& plan, bool keepsInputs,
             double timeLimit)
        : device(device), plan(plan), timeLimit(timeLimit), pool_(pool), keepsInputs_(keepsInputs)
    {
    }

    /// Puts every buffer in its state before the first step of the plan's frame, on a new worker if
    /// the last is spent. Returns the device's milliseconds.
    double start();
    /// Again after `start`, for the buffers that the steps can write.
    void restart();
    WorkerClient::KernelResult run(const BuiltProgram& program, std::size_t step,
                                   const Supply& supply = {});
    /// Ends a frame.
    void swap();
    Array fetch(std::size_t buffer);
    /// Into the memory that the run's options give. The buffer may be handed over and not copied,
    /// so only `start` may come before the next `run`.
    Array takeResult(std::size_t buffer);

    /// Whether the worker can launch frame after frame of it with no word from here.
    bool canRunFrames(const BuiltProgram& program) const;
    protocol::RunKernel requestFor(const BuiltProgram& program, std::size_t step,
                                   const Supply& supply) const;
    protocol::RanFrames runFrames(protocol::RunFrames request, double seconds,
                                  const std::function<void()>& meanwhile = {});

    /// Whether the worker is still the one of the last `start`, and no other has used its buffers.
    bool hasBuffers() const;
    /// Only after `start`.
    WorkerClient& worker() const { return *worker_; }
    std::string takePrinted() const { return worker_ != nullptr ? worker_->takePrinted() : ""; }
    /// How often `start` has been called.
    unsigned starts() const { return starts_; }
    /// Of the last `fetch`.
    const CommandTimes& downloadTimes() const { return downloadTimes_; }
    double downloadMs() const { return downloadMs_; }

    const Device& device;
    const Plan& plan;
    /// For each step, in seconds.
    double timeLimit;
    /// A CPU may work in the caller's shared memory itself.
    bool maySkipCopies = false;

private:
    double withTimeToCompile(double seconds) const;
    std::optional<SharedPlace> homeOf(std::size_t buffer);
    Array fetchInto(std::size_t buffer, Bytes bytes);

    DevicePool& pool_;
    PreparedLaunch* prepared_ = nullptr;
    unsigned starts_ = 0;
    bool keepsInputs_;
    WorkerClient* worker_ = nullptr;
    std::shared_ptr<const void> identity_ = std::make_shared<char>();
    /// By buffer: the shared memory in which the device writes it.
    std::map<std::size_t, Bytes> homes_;
    double downloadMs_ = 0;
    CommandTimes downloadTimes_;
};

/// Of the plan's steps in all of its frames, on this device.
protocol::Rewrite rewriteRequestFor(const Plan& plan, const Device& device, Checks checks);

/// For each step, in seconds.
double timeLimitOf(const Launch& launch);

} // namespace clyde
