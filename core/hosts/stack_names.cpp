#include "hosts/stack_names.h"

#include <algorithm>

namespace clyde {

std::string shortPath(const std::filesystem::path& path)
{
    std::error_code error;
    const std::string near = std::filesystem::proximate(path, error);
    return near.empty() || near.starts_with("..")
               ? std::filesystem::weakly_canonical(path, error).string()
               : near;
}

std::vector<HostFrame> StackNames::framesOf(const protocol::CallStack& stack)
{
    const std::lock_guard lock(mutex_);
    std::vector<HostFrame> frames;
    for (const protocol::CodeAddress& code : stack.native) {
        std::vector<HostFrame>& named = known_[{code.module, code.address}];
        try {
            if (named.empty()) {
                symbols_.start();
                named = symbols_.call(protocol::NameFrame{code.module, code.address});
            }
        } catch (const Refusal&) {
            named = {{.module = code.module}};
        }
        frames.insert(frames.end(), named.begin(), named.end());
        if (frames.back().function == "main")
            break;
    }
    const auto sayNoMore = [](const HostFrame& a, const HostFrame& b) {
        return a.function.empty() && b.function.empty() && a.module == b.module;
    };
    frames.erase(std::unique(frames.begin(), frames.end(), sayNoMore), frames.end());
    frames.insert(frames.end(), stack.script.begin(), stack.script.end());
    for (HostFrame& frame : frames)
        for (std::string* path : {&frame.file, &frame.module})
            if (path->starts_with('/'))
                *path = shortPath(*path);
    return frames;
}

} // namespace clyde
