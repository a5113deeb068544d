#pragma once

#include "os/launch_tally.h"
#include "protocol/journal.h"

#include <CL/cl_icd.h>
#include <algorithm>
#include <span>

// An ICD loader layer that records a program's launches, or checks them by running twins in their
// place. The loader puts it between the program and every driver, however the program found the
// loader. It must never change what the program computes, prints or is told, and what it cannot do
// it only notes.
namespace clyde::layer {

/// Never freed, since drivers call back while the program exits.
struct Layer {
    protocol::JournalPaths paths;
    protocol::LayerSettings settings;
    std::shared_ptr<os::LaunchTally> tally;
};

const Layer& layer();

/// The next layer, or the drivers.
inline cl_icd_dispatch driver;

using Event = std::shared_ptr<_cl_event>;
using Memory = std::shared_ptr<_cl_mem>;
using Program = std::shared_ptr<_cl_program>;
using Kernel = std::shared_ptr<_cl_kernel>;

// Each takes over one reference.
Event own(cl_event event);
Memory own(cl_mem memory);
Program own(cl_program program);
Kernel own(cl_kernel kernel);

/// A program's wait list, and our own commands that must come first too.
class WaitList {
public:
    WaitList(cl_uint count, const cl_event* events) : count_(count), events_(events) {}

    std::span<const cl_event> given() const { return {events_, isValid() ? count_ : 0}; }
    bool isValid() const { return (count_ == 0) == (events_ == nullptr); }
    void add(Event event);
    cl_uint count() const { return all_.empty() ? count_ : static_cast<cl_uint>(all_.size()); }
    const cl_event* events() const { return all_.empty() ? events_ : all_.data(); }

private:
    cl_uint count_;
    const cl_event* events_;
    std::vector<cl_event> all_;
    std::vector<Event> added_;
};

/// Zero if the driver does not tell.
template <typename Value, typename Query, typename Object>
Value infoOf(Query query, Object object, cl_uint name)
{
    Value value{};
    query(object, name, sizeof value, &value, nullptr); // NOLINT(bugprone-sizeof-expression)
    return value;
}

template <typename Query, typename Object>
std::string textInfoOf(Query query, Object object, cl_uint name)
{
    std::size_t size = 0;
    query(object, name, 0, nullptr, &size);
    std::string text(size + 1, '\0');
    query(object, name, size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

inline cl_device_id deviceOf(cl_command_queue queue)
{
    return infoOf<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

std::vector<cl_device_id> devicesOf(cl_context context);

inline bool isInOrder(cl_command_queue queue)
{
    return (infoOf<cl_command_queue_properties>(driver.clGetCommandQueueInfo, queue,
                                                CL_QUEUE_PROPERTIES) &
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

/// Empty if all the bytes are zero.
std::string hashOf(std::string_view bytes);

/// If it `isSampled`, only of a few thousand bytes that are spread over all.
std::uint64_t hashOfBytes(std::string_view bytes, bool isSampled, std::uint64_t seed = 0);

} // namespace clyde::layer
