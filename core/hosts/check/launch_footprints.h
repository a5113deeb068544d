#pragma once

#include "hosts/check/twin_source.h"

#include <list>

namespace clyde {

/// Asks Clang what launches touch, also after their program has ended. Any thread may call it.
class LaunchFootprints {
public:
    explicit LaunchFootprints(const TwinSource& source) : source_(source) {}

    /// Refuses if the front end does.
    protocol::Footprints answer(const protocol::AskFootprints& request);
    std::set<unsigned> answer(const protocol::AskUnproved& request);

private:
    struct Reader {
        std::string program;
        FrontendClient frontend;
    };

    const TwinSource& source_;
    /// Guards all below.
    std::mutex mutex_;
    TwinCache cache_;
    os::StopSignal never_;
    /// Kernels of a few programs may take turns, and each would be read again. The latest first.
    std::list<Reader> readers_;
};

} // namespace clyde
