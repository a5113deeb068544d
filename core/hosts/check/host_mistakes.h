#pragma once

#include "hosts/check/launch_context.h"

namespace clyde {

/// The wrong calls and the leaks of one process.
class HostMistakes {
public:
    explicit HostMistakes(LaunchContext& context) : context_(context) {}

    void take(protocol::Mistake notice);
    void take(const protocol::WentOn& /*notice*/) { lastCall_ = 0; }
    void take(const protocol::Leak& notice);
    void finish();

private:
    struct Site {
        protocol::Mistake mistake;
        /// As `ProgramFindings` has numbered and counted it.
        std::optional<std::size_t> finding;
        std::uint64_t count = 0;
    };

    LaunchContext& context_;
    std::map<std::uint64_t, Site> sites_;
    std::uint64_t lastCall_ = 0;
    /// By their kind and their line.
    std::map<std::string, protocol::Leak> leaks_;
};

/// Adds those that count, now that it is known how the program has ended.
void settleFailures(std::vector<UnsettledFailure> failures, const Capture& capture,
                    ProgramFindings& findings);

} // namespace clyde
