#include "os/own_process.h"

#include <csignal>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <thread>
#include <unistd.h>

namespace clyde::os {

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

} // namespace clyde::os
