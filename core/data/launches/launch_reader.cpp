#include "data/launches/launch_file.h"
#include "data/launches/live_tables.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

class LaunchReader : TomlReader {
public:
    LaunchReader(std::string text, std::string file)
        : TomlReader{std::move(file)}, text_(std::move(text))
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
            {"frames", "swap", "controls", "view"});
        if (!root.contains("source"))
            throw Refusal("The launch names no kernel file: add source = \"NAME.cl\" at the top",
                          {path, 1, 1});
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
        readLiveTables(*this, root, launch);
        readComments(root);
        loaded_.warnings = std::move(warnings);
        return std::move(loaded_);
    }

private:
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
        const auto* given = std::ranges::find_if(
            referenceKeys, [&](const char* name) { return table->contains(name); });
        ExpectedBuffer expected{
            .source = static_cast<ExpectedBuffer::Source>(given - referenceKeys.begin())};
        std::vector<std::string> newer;
        if (given != referenceKeys.end() && given != referenceKeys.begin())
            newer.emplace_back(*given);
        if (expected.source == ExpectedBuffer::Source::Kernel) {
            newer.insert(newer.end(), {"global", "local"});
            expected.global = sizesOf(table->get("global"));
            expected.local = sizesOf(table->get("local"));
        }
        expected.unknownKeys = unknownKeysOf(*table, {"values", "atol", "rtol", "ulp"}, newer);
        if (given == referenceKeys.end())
            throw Refusal(fmt::format("`{}` has no `values` to be compared with, nor a `kernel`, a "
                                      "`device` or a `numpy` expression that gives them",
                                      key.str()),
                          at(key.source()));
        const toml::node& value = *table->get(*given);
        expected.values = newer.empty() ? bindingOf(key, value)
                                        : Binding{std::string(key.str()), stringOf(value, *given),
                                                  at(key.source())};
        expected.tolerance = toleranceFrom(*table);
        return expected;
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
            const std::string name = prefix + std::string(key.str());
            const toml::array* array = node.as_array();
            if (prefix.empty() &&
                (name == "step" || name == "expect_finding" || name == "ignore") &&
                array != nullptr) {
                for (std::size_t i = 0; i < array->size(); ++i) {
                    const std::string item = fmt::format("{}.{}", name, i);
                    anchors.try_emplace(array->at(i).source().begin.line, Anchor{item});
                    collectAnchors(*array->at(i).as_table(), item + ".", anchors);
                }
                continue;
            }
            anchors.try_emplace(key.source().begin.line,
                                Anchor{name, node.is_table() ? 0 : node.source().end.line});
            if (prefix.empty() &&
                (name == "vars" || name == "buffers" || name == "expect" || name == "tune" ||
                 (node.is_table() && (name == "controls" || name == "view"))))
                collectAnchors(*node.as_table(), name + ".", anchors);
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
