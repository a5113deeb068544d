#include "log/site.h"
#include <algorithm>

namespace clyde {

std::vector<CallSite> callsTo(const SiteTable& table, unsigned function, std::uint64_t path)
{
    std::vector<CallSite> calls;
    while (calls.size() < table.functions.size()) {
        const std::vector<CallSite>& all = table.functions.at(function).calls;
        const auto after = std::ranges::upper_bound(all, path, {}, &CallSite::firstPath);
        if (after == all.begin())
            break;
        calls.push_back(*std::prev(after));
        path -= calls.back().firstPath;
        function = calls.back().caller;
    }
    return calls;
}

} // namespace clyde
