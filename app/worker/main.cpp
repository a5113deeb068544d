#include "os/relay.h"
#include "runtime/worker.h"

#include <cstdio>
#include <fmt/core.h>
#include <vector>

int main(int argc, char** argv)
{
    using namespace clyde;
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (words == std::vector<std::string>{"--version"}) {
            fmt::print("clyde-worker " CLYDE_VERSION "\n");
        } else if (words == std::vector<std::string>{"--stdio"}) {
            os::relayFromStandardStreams();
        } else {
            os::Channel channel = os::Channel::toParent();
            if (words.size() == 2 && words[0] == "--connect")
                os::relayToHost(parseRemote(words[1]).value(), channel);
            runtime::serveWorker(channel);
        }
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "clyde-worker: {}\n", error.what());
        return 2;
    }
}
