#include "runtime/worker.h"

#include <cstdio>
#include <fmt/core.h>

int main()
{
    try {
        clyde::ipc::Channel channel = clyde::ipc::Channel::toParent();
        clyde::runtime::serveWorker(channel);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "clyde-worker: {}\n", error.what());
        return 2;
    }
}
