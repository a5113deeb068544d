#include "os/descriptor.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <system_error>
#include <unistd.h>

namespace clyde::os {

Descriptor::~Descriptor()
{
    if (number_ >= 0)
        close(number_);
}

StopSignal::StopSignal() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    if (!event_)
        throwSystemError("create an event");
}

void StopSignal::raise() const
{
    eventfd_write(event_.get(), 1);
}

void StopSignal::clear() const
{
    eventfd_t count = 0;
    eventfd_read(event_.get(), &count);
}

bool StopSignal::isRaised() const
{
    pollfd entry{event_.get(), POLLIN, 0};
    return poll(&entry, 1, 0) > 0;
}

void throwSystemError(const char* action)
{
    throw std::system_error(errno, std::generic_category(), std::string("Could not ") + action);
}

} // namespace clyde::os
