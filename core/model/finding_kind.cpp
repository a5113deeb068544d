#include "model/finding_kind.h"

#include <algorithm>

namespace clyde {

const KindTraits& traitsOf(FindingKind kind)
{
    static const std::vector<KindTraits> table{
#define CLYDE_FINDING_KIND(Name, name, ...) {__VA_ARGS__},
#include "model/finding_kinds.def"
    };
    return table.at(static_cast<std::size_t>(kind));
}

const std::vector<std::string>& findingKindNames()
{
    static const std::vector<std::string> names{
#define CLYDE_FINDING_KIND(Name, name, ...) name,
#include "model/finding_kinds.def"
    };
    return names;
}

const std::string& nameOf(FindingKind kind)
{
    return findingKindNames().at(static_cast<std::size_t>(kind));
}

std::optional<FindingKind> findingKindNamed(std::string_view name)
{
    const auto& names = findingKindNames();
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        return std::nullopt;
    return static_cast<FindingKind>(found - names.begin());
}

} // namespace clyde
