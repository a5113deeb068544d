#pragma once

#include "hosts/check/launch_context.h"
#include "hosts/check/launch_footprints.h"

namespace clyde {

/// Decides, for the pairs of one process's commands that nothing orders, whether they really touch
/// the same bytes. Where that depends on the data, it waits for what their twins have noted.
class UnorderedCommands {
public:
    UnorderedCommands(LaunchContext& context, LaunchFootprints& footprints)
        : context_(context), footprints_(footprints)
    {
    }

    void take(const protocol::Unordered& notice);
    void take(protocol::Touched notice);
    /// Lists as unchecked what could not be decided.
    void finish();

private:
    struct Use {
        protocol::MemoryUse told;
        /// The same for all uses of one call.
        std::size_t site = 0;
        /// From the start of the whole buffer.
        std::optional<std::vector<Footprint>> proved;
    };
    struct Pair {
        Use* earlier = nullptr;
        Use* later = nullptr;
        std::string noun;
        protocol::CallStack made;
    };
    struct Meeting;
    class Reach;

    const std::vector<Footprint>& provedOf(Use& use);
    Reach reachOf(Use& use);
    /// False if it cannot be decided yet.
    bool judge(const Pair& pair);
    void report(const Pair& pair, const Meeting& meeting);
    std::string subjectOf(const Use& use) const;
    std::string parameterOf(const Use& use) const;

    LaunchContext& context_;
    LaunchFootprints& footprints_;
    std::map<std::uint64_t, Use> uses_;
    std::map<std::string, std::size_t> sites_;
    std::map<std::uint64_t, protocol::Touched> touched_;
    std::set<std::pair<std::size_t, std::size_t>> reported_;
    /// Those that a twin may still decide; and of the others, one for each two calls.
    std::vector<Pair> waiting_;
    std::map<std::pair<std::size_t, std::size_t>, Pair> undecided_;
};

} // namespace clyde
