#include "data/arguments/buffer_spec.h"
#include "data/launches/launch_file.h"
#include "data/launches/toml_text.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <sstream>
#include <toml++/toml.h>

namespace clyde {
namespace {

using Entry = std::pair<const toml::key*, const toml::node*>;

/// toml++ sorts keys by name; users expect the order in which they wrote them.
std::vector<Entry> inFileOrder(const toml::table& table)
{
    std::vector<Entry> entries;
    for (const auto& [key, node] : table)
        entries.emplace_back(&key, &node);
    std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
        return a.first->source().begin < b.first->source().begin;
    });
    return entries;
}

/// Any value on one line, so that it can be written back under its key.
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

class LaunchReader {
public:
    LaunchReader(std::string text, std::string path)
        : path_(std::move(path)), text_(std::move(text))
    {
        // TOML has no lone carriage return, but old editors end lines with one.
        text_ = replaceAll(replaceAll(text_, "\r\n", "\n"), "\r", "\n");
        lines_ = split(text_, '\n');
    }

    LoadedLaunch read()
    {
        const toml::table root = parse();
        checkFormat(root);
        Launch& launch = loaded_.launch;
        launch.unknownKeys = unknownKeysOf(
            root,
            {"format", "source", "include", "defines", "options", "checks", "timeout", "vars",
             "buffers", "step", "expect", "expect_finding", "ignore", "deep_groups", "tune"},
            {"frames", "swap"});
        if (!root.contains("source"))
            throw Refusal("The launch names no kernel file: add source = \"NAME.cl\" at the top",
                          {path_, 1, 1});
        const std::string source = stringOf(*root.get("source"), "source");
        if (source.empty())
            throw Refusal("`source` is empty: give the name of the kernel file",
                          at(root.get("source")->source()));
        launch.source = resolved(source);
        for (const std::string& folder : stringsOf(root.get("include"), "include"))
            launch.includes.push_back(resolved(folder));
        launch.defines = bindingsOf(root.get("defines"), "defines");
        launch.options = join(stringsOf(root.get("options"), "options"), " ");
        launch.variables = bindingsOf(root.get("vars"), "vars");
        launch.buffers = bindingsOf(root.get("buffers"), "buffers");
        readSettings(root);
        readFrames(root);
        for (const toml::table* step : tablesOf(root.get("step"), "step"))
            launch.steps.push_back(stepFrom(*step));
        if (const toml::node* expect = root.get("expect"))
            for (const auto& [key, node] : inFileOrder(tableOf(*expect, "expect")))
                launch.expectedBuffers.push_back(expectedBufferFrom(*key, *node));
        for (const toml::table* table : tablesOf(root.get("expect_finding"), "expect_finding"))
            launch.expectedFindings.push_back(expectedFindingFrom(*table));
        for (const toml::table* table : tablesOf(root.get("ignore"), "ignore"))
            launch.ignoredFindings.push_back(expectedFindingFrom(*table));
        if (const toml::node* tune = root.get("tune"))
            launch.tune = tuneSettingsFrom(tableOf(*tune, "tune"));
        readComments(root);
        return std::move(loaded_);
    }

private:
    Location at(const toml::source_region& region) const
    {
        return {path_, region.begin.line, region.begin.column};
    }

    toml::table parse() const
    {
        try {
            return toml::parse(text_);
        } catch (const toml::parse_error& error) {
            throw Refusal(Finding{
                .message = fmt::format("This is not valid TOML. {}", error.description()),
                .where = at(error.source()),
                .advice = "Text, such as \"zeros[n]\", needs straight quotes, and a path needs / "
                          "between its folders."});
        }
    }

    void checkFormat(const toml::table& root) const
    {
        const toml::node* format = root.get("format");
        if (format == nullptr)
            return;
        const auto version = format->value_exact<std::int64_t>().value_or(0);
        if (version < 1)
            throw Refusal(
                fmt::format("`format` is a whole number: write format = {}", launchFormat),
                at(format->source()));
        if (version > launchFormat)
            throw Refusal(
                fmt::format("This launch file has format {}, from a later Clyde; this one "
                            "reads format {}. Update Clyde to open it",
                            version, launchFormat),
                at(format->source()));
    }

    /// A key close to a known one is a misspelling, and running without it would mislead.
    /// But files from before the `newer` keys may hold keys close to those, and must still open.
    UnknownKeys unknownKeysOf(const toml::table& table, const std::vector<std::string>& older,
                              std::vector<std::string> newer = {})
    {
        std::vector<std::string> known = std::move(newer);
        known.insert(known.begin(), older.begin(), older.end());
        UnknownKeys unknown;
        for (const auto& [key, node] : inFileOrder(table)) {
            if (std::ranges::find(known, key->str()) != known.end())
                continue;
            const auto nearest = nearestName(key->str(), older);
            if (nearest && !table.contains(*nearest))
                throw Refusal(fmt::format("There is no key `{}` here. Did you mean `{}`?",
                                          key->str(), *nearest),
                              at(key->source()));
            loaded_.warnings.push_back(
                {.message =
                     fmt::format("The key `{}` is not known here, and has no effect", key->str()),
                 .where = at(key->source()),
                 .severity = Severity::Warning,
                 .advice = suggestName(key->str(), known)});
            unknown.emplace_back(key->str(), inlineToml(*node));
        }
        return unknown;
    }

    std::string resolved(const std::string& path) const
    {
        return (std::filesystem::path(path_).parent_path() / path).string();
    }

    std::string stringOf(const toml::node& node, std::string_view key) const
    {
        if (!node.is_string())
            throw Refusal(fmt::format("`{}` is text: put it in quotes", key), at(node.source()));
        return node.as_string()->get();
    }

    std::vector<std::string> stringsOf(const toml::node* node, std::string_view key) const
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

    const toml::table& tableOf(const toml::node& node, std::string_view key) const
    {
        if (!node.is_table())
            throw Refusal(fmt::format("`{0}` is a table: write {0} = {{ NAME = VALUE }}", key),
                          at(node.source()));
        return *node.as_table();
    }

    std::vector<const toml::table*> tablesOf(const toml::node* node, std::string_view key) const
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

    /// TOML's numbers, arrays and inline tables are written as the argument language's are.
    static std::string specOf(const toml::node& node)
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

    Binding bindingOf(const toml::key& key, const toml::node& node) const
    {
        const std::string text = specOf(node);
        const auto resolve = [this](const std::string& path) { return resolved(path); };
        return {std::string(key.str()), withPathChanged(text, resolve), at(key.source())};
    }

    Bindings bindingsOf(const toml::node* node, std::string_view key) const
    {
        Bindings bindings;
        if (node != nullptr)
            for (const auto& [name, value] : inFileOrder(tableOf(*node, key)))
                bindings.push_back(bindingOf(*name, *value));
        return bindings;
    }

    double amountOf(const toml::table& table, std::string_view key) const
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

    void readSettings(const toml::table& root)
    {
        if (const double seconds = amountOf(root, "timeout"); seconds > 0)
            loaded_.launch.timeoutSeconds = seconds;
        const auto readNames = [&](const char* key, const auto& take) {
            const toml::node* node = root.get(key);
            try {
                if (node != nullptr)
                    take(join(stringsOf(node, key), ","));
            } catch (const Refusal& refusal) {
                throw Refusal(refusal.what(), at(node->source()));
            }
        };
        readNames("checks", [this](const std::string& names) {
            chooseChecks(loaded_.launch, split(names.empty() ? "none" : names, ','));
        });
        readNames("deep_groups", [this](const std::string& name) {
            loaded_.launch.deepGroups = deepGroupsNamed(name);
        });
    }

    void readFrames(const toml::table& root)
    {
        if (const auto frames = root.find("frames"); frames != root.end())
            loaded_.launch.frames = bindingOf(frames->first, frames->second);
        const toml::node* swaps = root.get("swap");
        if (swaps == nullptr)
            return;
        const auto readPair = [&](const toml::node& node) {
            const std::vector<std::string> names = stringsOf(&node, "swap");
            if (names.size() != 2)
                throw Refusal(R"(`swap` takes pairs of buffers: write swap = [["a", "b"]])",
                              at(node.source()));
            loaded_.launch.swaps.push_back({names[0], names[1], at(node.source())});
        };
        const toml::array* pairs = swaps->as_array();
        if (pairs == nullptr || pairs->is_homogeneous<std::string>())
            return readPair(*swaps);
        for (const toml::node& pair : *pairs)
            readPair(pair);
    }

    static std::vector<std::string> sizesOf(const toml::node* node)
    {
        if (node == nullptr)
            return {};
        const std::string text = specOf(*node);
        return splitSizes(node->is_array() ? text.substr(1, text.size() - 2) : text);
    }

    Step stepFrom(const toml::table& table)
    {
        Step step{.where = at(table.source())};
        step.unknownKeys = unknownKeysOf(
            table, {"kernel", "global", "local", "offset", "args", "repeat"}, {"once"});
        if (const toml::node* once = table.get("once")) {
            if (!once->is_boolean())
                throw Refusal("`once` is true or false, without quotes", at(once->source()));
            step.runsOnce = once->value_or(false);
        }
        if (const toml::node* kernel = table.get("kernel"))
            step.kernel = stringOf(*kernel, "kernel");
        if (const toml::node* repeat = table.get("repeat"))
            step.repeat = specOf(*repeat);
        step.global = sizesOf(table.get("global"));
        step.local = sizesOf(table.get("local"));
        step.offset = sizesOf(table.get("offset"));
        step.arguments = bindingsOf(table.get("args"), "args");
        for (const auto& [key, node] : table)
            step.keyPlaces[std::string(key.str())] = at(key.source());
        return step;
    }

    Tolerance toleranceFrom(const toml::table& table) const
    {
        return {amountOf(table, "atol"), amountOf(table, "rtol"),
                static_cast<std::uint64_t>(amountOf(table, "ulp"))};
    }

    TuneSettings tuneSettingsFrom(const toml::table& table)
    {
        TuneSettings tune{bindingsOf(table.get("vary"), "vary"),
                          stringsOf(table.get("constraints"), "constraints")};
        tune.unknownKeys =
            unknownKeysOf(table, {"vary", "constraints", "budget", "atol", "rtol", "ulp"});
        for (Binding& define : tune.vary)
            if (define.text.starts_with('[') && define.text.ends_with(']'))
                define.text = define.text.substr(1, define.text.size() - 2);
        if (const double seconds = amountOf(table, "budget"); seconds > 0)
            tune.budgetSeconds = seconds;
        if (table.contains("atol") || table.contains("rtol") || table.contains("ulp"))
            tune.tolerance = toleranceFrom(table);
        return tune;
    }

    ExpectedBuffer expectedBufferFrom(const toml::key& key, const toml::node& node)
    {
        const toml::table* table = node.as_table();
        if (table == nullptr)
            return {bindingOf(key, node)};
        UnknownKeys unknown = unknownKeysOf(*table, {"values", "atol", "rtol", "ulp"});
        if (!table->contains("values"))
            throw Refusal(fmt::format("`{}` has no `values` to be compared with", key.str()),
                          at(key.source()));
        return {bindingOf(key, *table->get("values")), toleranceFrom(*table), std::move(unknown)};
    }

    ExpectedFinding expectedFindingFrom(const toml::table& table)
    {
        ExpectedFinding expected{.where = at(table.source())};
        expected.unknownKeys = unknownKeysOf(table, {"kind", "file", "line"});
        const toml::node* kindNode = table.get("kind");
        const std::string name = kindNode != nullptr ? stringOf(*kindNode, "kind") : "";
        const auto kind = findingKindNamed(name);
        if (!kind)
            throw Refusal(fmt::format("`kind` must name a kind of finding, and is `{}`. {}", name,
                                      suggestName(name, findingKindNames())),
                          kindNode != nullptr ? at(kindNode->source()) : expected.where);
        expected.kind = *kind;
        expected.line = static_cast<unsigned>(std::min(amountOf(table, "line"), 1e9));
        if (const toml::node* file = table.get("file"))
            expected.file = resolved(stringOf(*file, "file"));
        return expected;
    }

    struct Anchor {
        std::string path;
        /// The last line of its value, or the line of a table's header.
        unsigned lastLine = 0;
    };

    /// The keys that the writer puts on lines of their own, by their first line.
    static void collectAnchors(const toml::table& table, const std::string& prefix,
                               std::map<unsigned, Anchor>& anchors)
    {
        for (const auto& [key, node] : table) {
            const std::string path = prefix + std::string(key.str());
            const toml::array* array = node.as_array();
            if (prefix.empty() &&
                (path == "step" || path == "expect_finding" || path == "ignore") &&
                array != nullptr) {
                for (std::size_t i = 0; i < array->size(); ++i) {
                    const std::string item = fmt::format("{}.{}", path, i);
                    anchors.try_emplace(array->at(i).source().begin.line, Anchor{item});
                    collectAnchors(*array->at(i).as_table(), item + ".", anchors);
                }
                continue;
            }
            anchors.try_emplace(key.source().begin.line,
                                Anchor{path, node.is_table() ? 0 : node.source().end.line});
            if (prefix.empty() &&
                (path == "vars" || path == "buffers" || path == "expect" || path == "tune"))
                collectAnchors(*node.as_table(), path + ".", anchors);
        }
    }

    /// toml++ drops comments. Each is kept with the key on its line, or the next one below.
    void readComments(const toml::table& root)
    {
        std::map<unsigned, Anchor> anchors;
        collectAnchors(root, "", anchors);
        for (unsigned line = 1; line <= lines_.size(); ++line) {
            const std::string_view comment = commentIn(lines_[line - 1]);
            if (comment.empty())
                continue;
            auto anchor = anchors.lower_bound(line);
            if (anchor != anchors.begin() && std::prev(anchor)->second.lastLine >= line)
                --anchor;
            Comment& kept =
                loaded_.launch.comments[anchor == anchors.end() ? "" : anchor->second.path];
            if (anchor != anchors.end() && anchor->first == line)
                kept.beside = comment;
            else
                kept.above += std::string(comment) + "\n";
        }
    }

    static std::string_view commentIn(std::string_view line)
    {
        char quote = 0;
        for (std::size_t i = 0; i < line.size(); ++i) {
            if (quote == 0 && line[i] == '#')
                return trim(line.substr(i));
            if (quote == '"' && line[i] == '\\')
                ++i;
            else if (quote == 0 && (line[i] == '"' || line[i] == '\''))
                quote = line[i];
            else if (line[i] == quote)
                quote = 0;
        }
        return {};
    }

    std::string path_;
    std::string text_;
    std::vector<std::string> lines_;
    LoadedLaunch loaded_;
};

} // namespace

LoadedLaunch readLaunchFile(const std::string& path)
{
    return parseLaunch(os::readTextFile(path).utf8, path);
}

LoadedLaunch parseLaunch(const std::string& text, const std::string& path)
{
    return LaunchReader(text, path).read();
}

bool isLaunchFileName(const std::string& path)
{
    return lowercase(path).ends_with(".toml");
}

bool looksLikeLaunchFile(const std::string& path)
{
    if (!isLaunchFileName(path) ||
        std::filesystem::path(path).filename().string().starts_with("._"))
        return false;
    try {
        const std::string text = os::readTextFile(path).utf8;
        return contains(text, "[step]") || contains(text, ".cl\"") || contains(text, ".cl'") ||
               contains(text, "[expect");
    } catch (const Refusal&) {
        return true;
    }
}

} // namespace clyde
