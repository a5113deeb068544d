#include "data/launches/toml_reader.h"

#include "data/arguments/buffer_spec.h"
#include "data/launches/toml_text.h"
#include "model/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <sstream>

namespace clyde {

std::vector<TomlEntry> inFileOrder(const toml::table& table)
{
    std::vector<TomlEntry> entries;
    for (const auto& [key, node] : table)
        entries.emplace_back(&key, &node);
    std::ranges::sort(entries, [](const TomlEntry& a, const TomlEntry& b) {
        return a.first->source().begin < b.first->source().begin;
    });
    return entries;
}

std::string inlineToml(const toml::node& node)
{
    std::vector<std::string> parts;
    if (const auto* table = node.as_table()) {
        for (const auto& [key, value] : inFileOrder(*table))
            parts.push_back(tomlKey(key->str()) + " = " + inlineToml(*value));
        return "{ " + join(parts, ", ") + " }";
    }
    if (const auto* array = node.as_array()) {
        for (const toml::node& item : *array)
            parts.push_back(inlineToml(item));
        return "[" + join(parts, ", ") + "]";
    }
    if (const auto* text = node.as_string())
        return tomlString(text->get());
    if (const auto* real = node.as_floating_point()) {
        const std::string text = toText(real->get());
        return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
    }
    std::ostringstream stream;
    stream << toml::toml_formatter(node);
    return stream.str();
}

Location TomlReader::at(const toml::source_region& region) const
{
    return {path, region.begin.line, region.begin.column};
}

UnknownKeys TomlReader::unknownKeysOf(const toml::table& table,
                                      const std::vector<std::string>& older,
                                      std::vector<std::string> newer)
{
    std::vector<std::string> known = std::move(newer);
    known.insert(known.begin(), older.begin(), older.end());
    UnknownKeys unknown;
    for (const auto& [key, node] : inFileOrder(table)) {
        if (std::ranges::find(known, key->str()) != known.end())
            continue;
        const auto nearest = nearestName(key->str(), older);
        if (nearest && !table.contains(*nearest))
            throw Refusal(
                fmt::format("There is no key `{}` here. Did you mean `{}`?", key->str(), *nearest),
                at(key->source()));
        warnings.push_back({.message = fmt::format(
                                "The key `{}` is not known here, and has no effect", key->str()),
                            .where = at(key->source()),
                            .severity = Severity::Warning,
                            .advice = suggestName(key->str(), known)});
        unknown.emplace_back(key->str(), inlineToml(*node));
    }
    return unknown;
}

std::string TomlReader::resolved(const std::string& name) const
{
    return (std::filesystem::path(path).parent_path() / name).string();
}

std::string TomlReader::stringOf(const toml::node& node, std::string_view key) const
{
    if (!node.is_string())
        throw Refusal(fmt::format("`{}` is text: put it in quotes", key), at(node.source()));
    return node.as_string()->get();
}

std::vector<std::string> TomlReader::stringsOf(const toml::node* node, std::string_view key) const
{
    if (node == nullptr)
        return {};
    if (!node->is_array())
        return {stringOf(*node, key)};
    std::vector<std::string> strings;
    for (const toml::node& item : *node->as_array())
        strings.push_back(stringOf(item, key));
    return strings;
}

const toml::table& TomlReader::tableOf(const toml::node& node, std::string_view key) const
{
    if (!node.is_table())
        throw Refusal(fmt::format("`{0}` is a table: write {0} = {{ NAME = VALUE }}", key),
                      at(node.source()));
    return *node.as_table();
}

std::vector<const toml::table*> TomlReader::tablesOf(const toml::node* node,
                                                     std::string_view key) const
{
    if (node == nullptr)
        return {};
    if (!node->is_array())
        return {&tableOf(*node, key)};
    std::vector<const toml::table*> tables;
    for (const toml::node& item : *node->as_array())
        tables.push_back(&tableOf(item, key));
    return tables;
}

std::string specOf(const toml::node& node)
{
    std::vector<std::string> parts;
    if (const auto* table = node.as_table()) {
        for (const auto& [key, value] : inFileOrder(*table))
            parts.push_back(fmt::format("{} = {}", key->str(), specOf(*value)));
        return "{" + join(parts, ", ") + "}";
    }
    if (const auto* array = node.as_array()) {
        for (const toml::node& item : *array)
            parts.push_back(specOf(item));
        return "[" + join(parts, ", ") + "]";
    }
    if (const auto* flag = node.as_boolean())
        return flag->get() ? "1" : "0";
    return node.is_string() ? node.as_string()->get() : inlineToml(node);
}

Binding TomlReader::bindingOf(const toml::key& key, const toml::node& node) const
{
    const std::string text = specOf(node);
    const auto resolve = [this](const std::string& name) { return resolved(name); };
    return {std::string(key.str()), withPathChanged(text, resolve), at(key.source())};
}

Bindings TomlReader::bindingsOf(const toml::node* node, std::string_view key) const
{
    Bindings bindings;
    if (node != nullptr)
        for (const auto& [name, value] : inFileOrder(tableOf(*node, key)))
            bindings.push_back(bindingOf(*name, *value));
    return bindings;
}

double TomlReader::amountOf(const toml::table& table, std::string_view key) const
{
    const toml::node* node = table.get(key);
    if (node == nullptr)
        return 0;
    const double amount = node->is_number() ? node->value_or(-1.0) : -1;
    if (!(amount >= 0 && amount < 1e18))
        throw Refusal(fmt::format("`{}` is a number that is not negative, without quotes", key),
                      at(node->source()));
    return amount;
}

std::vector<std::string> sizesOf(const toml::node* node)
{
    if (node == nullptr)
        return {};
    const std::string text = specOf(*node);
    return splitSizes(node->is_array() ? text.substr(1, text.size() - 2) : text);
}

} // namespace clyde
