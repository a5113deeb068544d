#include "data/launches/live_tables.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

/// Its place among `names`.
std::size_t choiceIn(const TomlReader& reader, const toml::node& node, std::string_view key,
                     const std::vector<std::string>& names)
{
    const std::string name = replaceAll(
        replaceAll(lowercase(reader.stringOf(node, key)), "color", "colour"), "gray", "grey");
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw Refusal(fmt::format("`{}` cannot be `{}`. {}", key, name, suggestName(name, names)),
                      reader.at(node.source()));
    return static_cast<std::size_t>(found - names.begin());
}

std::array<double, 2> rangeIn(const TomlReader& reader, const toml::node& node)
{
    const toml::array* ends = node.as_array();
    std::array<double, 2> range{NAN, NAN};
    for (std::size_t i = 0; ends != nullptr && ends->size() == 2 && i < 2; ++i)
        range.at(i) = ends->at(i).is_number() ? ends->at(i).value_or(range[i]) : range[i];
    if (!(range[0] < range[1]) || !std::isfinite(range[1] - range[0]))
        throw Refusal("`range` is two numbers, the lower first: write range = [0, 1]",
                      reader.at(node.source()));
    return range;
}

Control controlFrom(TomlReader& reader, const toml::key& key, const toml::node& node)
{
    Control control{.name = std::string(key.str()), .where = reader.at(key.source())};
    const toml::table none;
    const toml::table& table = node.is_table() ? *node.as_table() : none;
    control.unknownKeys = reader.unknownKeysOf(table, {}, {"kind", "range", "scale", "step"});
    if (const toml::node* kind = node.is_string() ? &node : table.get("kind"))
        control.kind =
            static_cast<Control::Kind>(choiceIn(reader, *kind, "kind", controlKindNames()));
    if (const toml::node* range = node.is_table() || node.is_string() ? table.get("range") : &node)
        std::tie(control.low, control.high) = std::tuple_cat(rangeIn(reader, *range));
    if (const toml::node* scale = table.get("scale"))
        control.isLogarithmic = choiceIn(reader, *scale, "scale", {"linear", "log"}) == 1;
    control.step = reader.amountOf(table, "step");
    if (control.isLogarithmic && control.low <= 0)
        throw Refusal("A logarithmic slider needs a range above 0, such as [0.001, 1]",
                      control.where);
    return control;
}

ViewSettings viewFrom(TomlReader& reader, const toml::table& table)
{
    ViewSettings view;
    view.unknownKeys =
        reader.unknownKeysOf(table, {}, {"buffer", "as", "colours", "range", "speed"});
    if (const toml::node* buffer = table.get("buffer"))
        view.buffer = reader.stringOf(*buffer, "buffer");
    if (const toml::node* form = table.get("as"))
        view.form = viewNames().at(choiceIn(reader, *form, "as", viewNames()));
    if (const toml::node* colours = table.get("colours"))
        view.colours = colourMapNames().at(choiceIn(reader, *colours, "colours", colourMapNames()));
    if (const toml::node* range = table.get("range"))
        view.range = rangeIn(reader, *range);
    view.speed = static_cast<std::uint64_t>(reader.amountOf(table, "speed"));
    return view;
}

} // namespace

void readLiveTables(TomlReader& reader, const toml::table& root, Launch& launch)
{
    const auto read = [&](const char* key, const std::function<void(const toml::table&)>& take) {
        const toml::node* node = root.get(key);
        try {
            if (node != nullptr)
                take(reader.tableOf(*node, key));
        } catch (const Refusal& refusal) {
            reader.warnings.push_back(
                {.message = refusal.what(),
                 .where = refusal.finding.where,
                 .severity = Severity::Warning,
                 .advice = fmt::format("Until then, `{}` has no effect.", key)});
            launch.unknownKeys.emplace_back(key, inlineToml(*node));
        }
    };
    read("controls", [&](const toml::table& table) {
        std::vector<Control> controls;
        for (const auto& [key, node] : inFileOrder(table))
            controls.push_back(controlFrom(reader, *key, *node));
        launch.controls = std::move(controls);
    });
    read("view", [&](const toml::table& table) { launch.view = viewFrom(reader, table); });
}

} // namespace clyde
