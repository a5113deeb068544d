#include "os/own_process.h"

#include <csignal>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace clyde::os {

namespace {

void (*lastWork)() = nullptr;
int ownerOfLastWork = 0;

/// A handler that is added while the libraries are being closed runs after them all.
__attribute__((destructor)) void scheduleLastWork()
{
    if (lastWork != nullptr && ownerOfLastWork == processId())
        on_exit([](int, void*) { lastWork(); }, nullptr);
}

} // namespace

Module moduleAt(std::uintptr_t address)
{
    Dl_info info{};
    link_map* map = nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an unwinder gives numbers
    if (dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&map),
                RTLD_DL_LINKMAP) == 0)
        return {};
    std::error_code error;
    return {std::filesystem::canonical(*map->l_name == 0 ? "/proc/self/exe" : map->l_name, error),
            map->l_addr};
}

void* loadedSymbol(const char* name)
{
    return dlsym(RTLD_DEFAULT, name);
}

void startQuietThread(std::function<void()> work)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread(std::move(work)).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

int processId()
{
    return getpid();
}

int threadId()
{
    // glibc has a function for it only from 2.30.
    return static_cast<int>(syscall(SYS_gettid));
}

bool isMapped(const void* start, std::size_t size)
{
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(start) % getpagesize();
    // NOLINTNEXTLINE(*-const-cast): nothing is written
    return msync(static_cast<char*>(const_cast<void*>(start)) - lead, lead + size, MS_ASYNC) == 0;
}

void atVeryEnd(void (*work)())
{
    lastWork = work;
    ownerOfLastWork = processId();
}

} // namespace clyde::os
