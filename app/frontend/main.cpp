#include "frontend/service/frontend.h"
#include "os/system.h"

#include <cstdio>
#include <fmt/core.h>

int main()
{
    try {
        clyde::os::Channel channel = clyde::os::Channel::toParent();
        clyde::os::allowDeepRecursion();
        clyde::frontend::serveFrontend(channel);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "clyde-frontend: {}\n", error.what());
        return 2;
    }
}
