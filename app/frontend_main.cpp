#include "frontend/frontend.h"
#include "ipc/system.h"

#include <cstdio>
#include <fmt/core.h>

int main()
{
    try {
        clyde::ipc::Channel channel = clyde::ipc::Channel::toParent();
        clyde::ipc::allowDeepRecursion();
        clyde::frontend::serveFrontend(channel);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "clyde-frontend: {}\n", error.what());
        return 2;
    }
}
