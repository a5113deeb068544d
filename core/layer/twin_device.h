#pragma once

#include "layer.h"

#include <chrono>
#include <mutex>

namespace clyde::layer {

class TwinDevice;

/// Zeroed words that kernels write, and that the host reads without entering the program's queues.
class DeviceWords {
public:
    DeviceWords(std::shared_ptr<TwinDevice> device, std::size_t count);

    cl_mem memory() const { return memory_.get(); }
    std::size_t size() const { return size_; }
    /// The first `count`; nothing if the device does not give them in time.
    std::optional<std::vector<std::uint64_t>> read(std::size_t count,
                                                   std::chrono::milliseconds patience) const;
    /// Zeroes the first `count`, while no kernel that writes them is running.
    void clear(std::size_t count) const;

private:
    std::shared_ptr<TwinDevice> device_;
    std::size_t size_;
    /// Null unless kernels write straight into the host's memory. The buffer owns it.
    std::uint64_t* inHost_ = nullptr;
    Memory memory_;
};

/// One device in one of the program's contexts. Its calls refuse, with the reason.
class TwinDevice {
public:
    /// The same one for as long as anybody keeps it.
    static std::shared_ptr<TwinDevice> of(cl_context context, cl_device_id handle);
    TwinDevice(cl_context context, cl_device_id handle);
    TwinDevice(const TwinDevice&) = delete;
    TwinDevice& operator=(const TwinDevice&) = delete;
    ~TwinDevice();

    Program build(const std::string& source, const std::string& options) const;
    /// Null if the driver does not take it.
    Program load(const std::string& binary, const std::string& options) const;
    std::string binaryOf(cl_program program) const;
    DeviceMacros probe(const std::vector<std::string>& names, const std::string& options);

    /// With no `contents`, it holds anything.
    Memory allocate(std::size_t size, const void* contents = nullptr) const;
    /// Its own, in which nothing waits for the program.
    cl_command_queue queue();

    cl_mem bell();
    /// Whether a twin may have written to its log since the last call. Always, on a device whose
    /// memory the host cannot look at.
    bool hasRung();

    /// Memory for the race check of one launch after another, so that each needs none of its own.
    struct Scratch {
        Memory memory;
        std::size_t size = 0;
    };
    /// Guards `scratch`, and is held from clearing it until the launch is in the queue.
    std::mutex scratchMutex;
    /// For each queue that is in order.
    std::map<cl_command_queue, Scratch> scratch;
    /// Belongs to log_reading.cpp: the logs of launches up to this stamp may have changed.
    std::uint64_t rungUntil = 0;

    cl_context context;
    cl_device_id handle;
    Device description;
    std::string driverVersion;

private:
    void makeBell();

    std::once_flag hasQueue_;
    cl_command_queue queue_ = nullptr;
    std::once_flag hasBell_;
    Memory bell_;
    std::atomic<std::uint32_t*> bellInHost_ = nullptr;
};

/// Only what a twin depends on is filled in.
Device describeDevice(cl_device_id handle);

/// Refuses unless `status` is a success.
void require(cl_int status, std::string_view what);

} // namespace clyde::layer
