#include "pending_launch.h"

namespace clyde::layer {
namespace {

std::atomic<std::uint64_t> stamps;

/// A loop's counter holds twice the lower half.
std::uint64_t stampAfter(std::uint64_t count)
{
    return (count / INT32_MAX << 32U) + count % INT32_MAX;
}

} // namespace

std::uint64_t nextStamp()
{
    return stampAfter(stamps++) + 1;
}

std::uint64_t lastStamp()
{
    return stampAfter(stamps);
}

cl_int PendingLaunch::status() const
{
    return infoOf<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

protocol::SeenLaunch PendingLaunch::seen() const
{
    return {twins->offer.id,
            twin ? twin->offer.id : "",
            number,
            static_cast<std::uint32_t>(stamp),
            range,
            arguments,
            pinpointed ? pinpointed->imageShapes : std::map<unsigned, Shape>(),
            usesSharedMemory,
            describe(stack)};
}

} // namespace clyde::layer
