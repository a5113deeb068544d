#include "model/checks.h"

#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

const std::vector<CheckInfo>& allChecks()
{
    static const std::vector<CheckInfo> table{
#define CLYDE_CHECK(Name, turn, wording, name, title, offered)                                     \
    {Check::Name, name, title, Offered::offered},
#include "model/checks.def"
    };
    return table;
}

Checks defaultChecks()
{
    Checks checks;
    for (const CheckInfo& info : allChecks())
        if (info.offered == Offered::ByDefault)
            checks.insert(info.check);
    return checks;
}

std::vector<std::string> namesOf(const Checks& checks)
{
    std::vector<std::string> names;
    for (const CheckInfo& info : allChecks())
        if (checks.contains(info.check))
            names.emplace_back(info.name);
    return names;
}

Checks checksNamed(const std::vector<std::string>& names)
{
    std::vector<std::string> known{"all", "none"};
    for (const CheckInfo& info : allChecks())
        known.emplace_back(info.name);

    Checks checks;
    for (const std::string& given : names) {
        const std::string_view name = trim(given);
        if (std::ranges::find(known, name) == known.end())
            throw Refusal(
                fmt::format("There is no check called `{}`. {}", name, suggestName(name, known)));
        for (const CheckInfo& info : allChecks())
            if (name == info.name || (name == "all" && info.offered != Offered::ByName))
                checks.insert(info.check);
    }
    return checks;
}

} // namespace clyde
