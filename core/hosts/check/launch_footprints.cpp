#include "hosts/check/launch_footprints.h"

#include <algorithm>

namespace clyde {

protocol::Footprints LaunchFootprints::answer(const protocol::AskFootprints& request)
{
    constexpr std::size_t mostReaders = 3;
    const LaunchedKernel& kernel = source_.kernel(request.kernel);
    const std::string program = kernel.analysis.source + kernel.offer.options + kernel.device.name;
    const std::lock_guard lock(mutex_);
    auto reader = std::ranges::find(readers_, program, &Reader::program);
    if (reader == readers_.end()) {
        if (readers_.size() < mostReaders)
            readers_.push_back({"", FrontendClient(never_)});
        reader = std::prev(readers_.end());
    }
    readers_.splice(readers_.begin(), readers_, reader);
    // A refusal may end the front end.
    if (std::exchange(reader->program, "") != program) {
        reader->frontend.start();
        reader->frontend.call(kernel.analysis);
    }
    protocol::Footprints footprints =
        reader->frontend.call(protocol::FindFootprints{request.facts});
    reader->program = program;
    return footprints;
}

std::set<unsigned> LaunchFootprints::answer(const protocol::AskUnproved& request)
{
    const std::string name = "unproved-" + request.kernel;
    if (auto stored = cache_.load<std::set<unsigned>>(name))
        return *stored;
    std::set<unsigned> unproved;
    try {
        const protocol::Footprints footprints =
            answer(protocol::AskFootprints{request.kernel, request.facts});
        for (unsigned i = 0; i < footprints.size(); ++i)
            if (std::ranges::count(footprints[i], Footprint::Extent::Whole, &Footprint::extent) <
                std::ssize(footprints[i]))
                unproved.insert(i);
    } catch (const Refusal&) {
        // If that matters, it is said of the commands for which it does.
        return unproved;
    }
    const std::lock_guard lock(mutex_);
    cache_.store(name, unproved);
    return unproved;
}

} // namespace clyde
