#pragma once

#include "layer.h"

#include <span>

namespace clyde::layer {

/// False if its command failed.
bool await(const Event& event);
/// Also if its command failed, or there is none.
bool hasEnded(const Event& event);

/// The contents of a buffer or an image at one point of a queue.
class MemoryCopy {
public:
    /// Only enqueues the read.
    MemoryCopy(cl_command_queue queue, cl_mem memory, const protocol::RecordedMemory& layout,
               std::span<const cl_event> after);
    MemoryCopy(MemoryCopy&&) = default;
    /// The driver writes into it until the read has ended.
    ~MemoryCopy() { await(read_); }

    bool hasEnded() const { return clyde::layer::hasEnded(read_); }
    /// Waits. Nothing if the read failed.
    std::optional<std::string_view> bytes() const;

private:
    Bytes bytes_;
    Event read_;
};

} // namespace clyde::layer
