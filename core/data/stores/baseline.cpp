#include "data/stores/baseline.h"

#include "model/finding.h"
#include "os/files.h"

#include <algorithm>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

constexpr int baselineFormat = 1;

} // namespace

std::vector<BaselineEntry> readBaseline(const std::string& path)
{
    try {
        const auto json = nlohmann::json::parse(os::readTextFile(path).utf8);
        if (json.at("format").get<int>() > baselineFormat)
            throw Refusal(fmt::format("{} was written by a later Clyde: upgrade to use it", path));
        std::vector<BaselineEntry> entries;
        for (const auto& entry : json.at("known"))
            entries.push_back({entry.at("fingerprint"), entry.value("kind", ""),
                               entry.value("function", ""), entry.value("line", "")});
        return entries;
    } catch (const nlohmann::json::exception& error) {
        throw Refusal(
            fmt::format("{} is no baseline, or is damaged ({}). --save-baseline writes one", path,
                        error.what()));
    }
}

void writeBaseline(std::vector<BaselineEntry> entries, const std::string& path)
{
    using Ordered = nlohmann::ordered_json;
    std::ranges::sort(entries);
    Ordered json{{"format", baselineFormat}, {"known", Ordered::array()}};
    for (const BaselineEntry& entry : entries)
        json["known"].push_back({{"fingerprint", entry.fingerprint},
                                 {"kind", entry.kind},
                                 {"function", entry.function},
                                 {"line", entry.line}});
    os::writeFile(path, json.dump(2, ' ', false, Ordered::error_handler_t::replace) + "\n");
}

} // namespace clyde
