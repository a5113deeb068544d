#pragma once

#include "model/launch.h"

#include <toml++/toml.h>

// Takes values of the expected types out of a launch file's TOML, and refuses others at their
// place.
namespace clyde {

using TomlEntry = std::pair<const toml::key*, const toml::node*>;

/// toml++ sorts keys by name; users expect the order in which they wrote them.
std::vector<TomlEntry> inFileOrder(const toml::table& table);
/// Any value on one line, so that it can be written back under its key.
std::string inlineToml(const toml::node& node);
/// TOML's numbers, arrays and inline tables are written as the argument language's are.
std::string specOf(const toml::node& node);
std::vector<std::string> sizesOf(const toml::node* node);

struct TomlReader {
    std::string path;
    std::vector<Finding> warnings;

    Location at(const toml::source_region& region) const;
    /// A file's name as the working directory sees it.
    std::string resolved(const std::string& name) const;

    /// A key close to a known one is a misspelling, and running without it would mislead.
    /// But files from before the `newer` keys may hold keys close to those, and must still open.
    UnknownKeys unknownKeysOf(const toml::table& table, const std::vector<std::string>& older,
                              std::vector<std::string> newer = {});

    std::string stringOf(const toml::node& node, std::string_view key) const;
    std::vector<std::string> stringsOf(const toml::node* node, std::string_view key) const;
    const toml::table& tableOf(const toml::node& node, std::string_view key) const;
    std::vector<const toml::table*> tablesOf(const toml::node* node, std::string_view key) const;
    Binding bindingOf(const toml::key& key, const toml::node& node) const;
    Bindings bindingsOf(const toml::node* node, std::string_view key) const;
    /// 0 if the key is missing.
    double amountOf(const toml::table& table, std::string_view key) const;
};

} // namespace clyde
