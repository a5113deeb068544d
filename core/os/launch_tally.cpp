#include "os/launch_tally.h"

#include "os/descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>

namespace clyde::os {

LaunchTally::Kernel& LaunchTally::kernel(std::uint64_t key, std::string_view name)
{
    key |= 1U;
    for (std::size_t probe = 0; probe < kernels.size(); ++probe) {
        Kernel& slot = kernels.at((key / 2 + probe) % kernels.size());
        std::uint64_t held = 0;
        if (slot.key.compare_exchange_strong(held, key))
            name.copy(slot.name.data(), slot.name.size() - 1);
        if (held == 0 || held == key)
            return slot;
    }
    fail("The program has more kernels than can be counted apart");
    return kernels.front();
}

void LaunchTally::fail(std::string_view reason)
{
    if (!isClosed.exchange(true))
        reason.copy(failure.data(), failure.size() - 1);
}

std::shared_ptr<LaunchTally> LaunchTally::open(const std::string& path)
{
    const Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    // Allocated now, since a write through the mapping to a full disk would kill the program.
    if (file)
        errno = posix_fallocate(file.get(), 0, sizeof(LaunchTally));
    if (!file || errno != 0)
        throwSystemError(("write " + path).c_str());
    void* memory =
        mmap(nullptr, sizeof(LaunchTally), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (memory == MAP_FAILED)
        throwSystemError(("map " + path).c_str());
    return {static_cast<LaunchTally*>(memory),
            [](LaunchTally* tally) { munmap(tally, sizeof *tally); }};
}

} // namespace clyde::os
