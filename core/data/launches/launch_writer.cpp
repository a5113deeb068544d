#include "data/arguments/buffer_spec.h"
#include "data/arguments/value_spec.h"
#include "data/launches/launch_file.h"
#include "data/launches/toml_text.h"
#include "model/text.h"
#include "os/files.h"

#include <filesystem>
#include <fmt/core.h>

namespace clyde {
namespace {

/// Writes by hand what toml++ would sort by name and strip of its comments.
class LaunchWriter {
public:
    LaunchWriter(const Launch& launch, const std::string& path)
        : launch_(launch), comments_(launch.comments),
          folder_(std::filesystem::absolute(path).parent_path())
    {
    }

    std::string text()
    {
        writeSettings();
        writeBindings("vars", launch_.variables);
        writeBindings("buffers", launch_.buffers);
        for (std::size_t i = 0; i < launch_.steps.size(); ++i)
            writeStep(launch_.steps[i], i);
        if (!launch_.expectedBuffers.empty())
            openTable("[expect]", "expect");
        for (const ExpectedBuffer& expected : launch_.expectedBuffers)
            writeExpectedBuffer(expected);
        for (std::size_t i = 0; i < launch_.expectedFindings.size(); ++i)
            writeFinding("expect_finding", launch_.expectedFindings[i], i);
        for (std::size_t i = 0; i < launch_.ignoredFindings.size(); ++i)
            writeFinding("ignore", launch_.ignoredFindings[i], i);
        writeTuneSettings(launch_.tune);
        if (!launch_.controls.empty())
            openTable("[controls]", "controls");
        for (const Control& control : launch_.controls)
            writeControl(control);
        writeView(launch_.view);
        // Comments at the end, and those whose key has gone.
        for (const auto& [path, comment] : comments_)
            text_ += comment.above + comment.beside + (comment.beside.empty() ? "" : "\n");
        return text_;
    }

private:
    void writeLine(const std::string& line, const std::string& path)
    {
        const auto entry = comments_.extract(path);
        const Comment comment = entry ? entry.mapped() : Comment();
        text_ +=
            comment.above + line + (comment.beside.empty() ? "" : "  ") + comment.beside + "\n";
    }

    void openTable(const std::string& header, const std::string& path)
    {
        text_ += "\n";
        writeLine(header, path);
        prefix_ = path + ".";
    }

    void writeKey(const std::string& key, const std::string& value)
    {
        writeLine(tomlKey(key) + " = " + value, prefix_ + key);
    }

    void writeUnknown(const UnknownKeys& keys)
    {
        for (const auto& [key, value] : keys)
            writeKey(key, value);
    }

    std::string relative(const std::string& path) const
    {
        const std::filesystem::path full = std::filesystem::absolute(path.empty() ? "." : path);
        std::error_code error;
        // The file itself may be a link that the user means to keep.
        const auto folder = std::filesystem::relative(full.parent_path(), folder_, error);
        return error ? full.string() : (folder / full.filename()).lexically_normal().string();
    }

    /// A plain number goes without quotes, if TOML would give back the same text.
    std::string valueOf(const std::string& spec) const
    {
        const auto number = parseNumber(spec);
        if (number && toText(*number) == spec && std::abs(toDouble(*number)) < 1e15 && spec != "-0")
            return spec;
        return tomlString(
            withPathChanged(spec, [this](const std::string& path) { return relative(path); }));
    }

    std::string inlineTable(const Bindings& bindings) const
    {
        std::vector<std::string> parts;
        for (const Binding& binding : bindings)
            parts.push_back(tomlKey(binding.name) + " = " + valueOf(binding.text));
        return "{ " + join(parts, ", ") + " }";
    }

    template <typename Format>
    void writeList(const std::string& key, std::vector<std::string> items, Format format)
    {
        for (std::string& item : items)
            item = format(item);
        if (!items.empty())
            writeKey(key, "[" + join(items, ", ") + "]");
    }

    void writeSettings()
    {
        writeKey("format", std::to_string(launchFormat));
        writeKey("source", tomlString(relative(launch_.source)));
        writeList("include", launch_.includes,
                  [this](const std::string& path) { return tomlString(relative(path)); });
        if (!launch_.defines.empty())
            writeKey("defines", inlineTable(launch_.defines));
        if (!launch_.options.empty())
            writeKey("options", tomlString(launch_.options));
        if (launch_.checks)
            writeList("checks", chosenCheckNames(launch_), tomlString);
        if (launch_.timeoutSeconds)
            writeKey("timeout", toText(*launch_.timeoutSeconds));
        if (launch_.deepGroups != DeepGroups::Auto)
            writeKey("deep_groups", tomlString(deepGroupsNames().at(
                                        static_cast<std::size_t>(launch_.deepGroups))));
        if (!launch_.frames.text.empty())
            writeKey("frames", valueOf(launch_.frames.text));
        const auto pairOf = [](const Swap& swap) {
            return fmt::format("[{}, {}]", tomlString(swap.first), tomlString(swap.second));
        };
        writeList("swap", mapped(launch_.swaps, pairOf), std::identity());
        UnknownKeys unknown = launch_.unknownKeys;
        // A table that could not be read gives way to the one that has been made since.
        std::erase_if(unknown, [this](const auto& entry) {
            return (entry.first == "controls" && !launch_.controls.empty()) ||
                   (entry.first == "view" && launch_.view != ViewSettings());
        });
        writeUnknown(unknown);
    }

    void writeTuneSettings(const TuneSettings& tune)
    {
        if (tune.vary.empty() && tune.constraints.empty() && !tune.budgetSeconds &&
            !tune.tolerance && tune.unknownKeys.empty())
            return;
        openTable("[tune]", "tune");
        const auto listOf = [this](const Binding& define) {
            const auto value = [this](std::string_view text) {
                return valueOf(std::string(trim(text)));
            };
            return fmt::format("{} = [{}]", tomlKey(define.name),
                               join(mapped(splitItems(define.text), value), ", "));
        };
        if (!tune.vary.empty())
            writeKey("vary", "{ " + join(mapped(tune.vary, listOf), ", ") + " }");
        writeList("constraints", tune.constraints, tomlString);
        if (tune.budgetSeconds)
            writeKey("budget", toText(*tune.budgetSeconds));
        if (tune.tolerance) {
            writeKey("atol", toText(tune.tolerance->absolute));
            writeKey("rtol", toText(tune.tolerance->relative));
            writeKey("ulp", toText(tune.tolerance->ulps));
        }
        writeUnknown(tune.unknownKeys);
    }

    static std::string rangeOf(double low, double high)
    {
        return fmt::format("[{}, {}]", toText(low), toText(high));
    }

    void writeControl(const Control& control)
    {
        const std::string kind =
            tomlString(controlKindNames().at(static_cast<std::size_t>(control.kind)));
        const bool isSlider = control.kind == Control::Kind::Slider;
        if (!isSlider && control.unknownKeys.empty())
            return writeKey(control.name, kind);
        std::string entries =
            isSlider ? "range = " + rangeOf(control.low, control.high) : "kind = " + kind;
        if (isSlider && control.isLogarithmic)
            entries += R"(, scale = "log")";
        if (isSlider && control.step > 0)
            entries += ", step = " + toText(control.step);
        writeEntries(control.name, entries, control.unknownKeys);
    }

    void writeView(const ViewSettings& view)
    {
        if (view == ViewSettings())
            return;
        openTable("[view]", "view");
        for (const auto& [key, text] :
             {std::pair("buffer", view.buffer), {"as", view.form}, {"colours", view.colours}})
            if (!text.empty())
                writeKey(key, tomlString(text));
        if (view.range)
            writeKey("range", rangeOf(view.range->front(), view.range->back()));
        if (view.speed > 0)
            writeKey("speed", std::to_string(view.speed));
        writeUnknown(view.unknownKeys);
    }

    void writeEntries(const std::string& name, std::string entries, const UnknownKeys& unknown)
    {
        for (const auto& [key, value] : unknown)
            entries += fmt::format(", {} = {}", tomlKey(key), value);
        writeKey(name, "{ " + entries + " }");
    }

    void writeBindings(const std::string& table, const Bindings& bindings)
    {
        if (!bindings.empty())
            openTable("[" + table + "]", table);
        for (const Binding& binding : bindings)
            writeKey(binding.name, valueOf(binding.text));
    }

    void writeStep(const Step& step, std::size_t index)
    {
        openTable("[[step]]", fmt::format("step.{}", index));
        const auto size = [this](const std::string& text) { return valueOf(text); };
        if (!step.kernel.empty())
            writeKey("kernel", tomlString(step.kernel));
        if (step.runsOnce)
            writeKey("once", "true");
        writeList("global", step.global, size);
        writeList("local", step.local, size);
        writeList("offset", step.offset, size);
        if (!step.repeat.empty())
            writeKey("repeat", valueOf(step.repeat));
        if (!step.arguments.empty())
            writeKey("args", inlineTable(step.arguments));
        writeUnknown(step.unknownKeys);
    }

    void writeExpectedBuffer(const ExpectedBuffer& expected)
    {
        const bool isSpec = expected.source == ExpectedBuffer::Source::Values;
        std::string entries =
            fmt::format("{} = {}", referenceKeys.at(static_cast<std::size_t>(expected.source)),
                        isSpec ? valueOf(expected.values.text) : tomlString(expected.values.text));
        const auto size = [this](const std::string& text) { return valueOf(text); };
        for (const auto& [key, sizes] :
             {std::pair("global", expected.global), {"local", expected.local}})
            if (!sizes.empty() && expected.source == ExpectedBuffer::Source::Kernel)
                entries += fmt::format(", {} = [{}]", key, join(mapped(sizes, size), ", "));
        if (expected.tolerance.absolute != 0)
            entries += ", atol = " + toText(expected.tolerance.absolute);
        if (expected.tolerance.relative != 0)
            entries += ", rtol = " + toText(expected.tolerance.relative);
        if (expected.tolerance.ulps != 0)
            entries += ", ulp = " + toText(expected.tolerance.ulps);
        UnknownKeys unknown = expected.unknownKeys;
        std::erase_if(unknown, [&](const auto& entry) {
            return entry.first == referenceKeys.at(static_cast<std::size_t>(expected.source));
        });
        writeEntries(expected.values.name, entries, unknown);
    }

    void writeFinding(const std::string& table, const ExpectedFinding& expected, std::size_t index)
    {
        openTable("[[" + table + "]]", fmt::format("{}.{}", table, index));
        writeKey("kind", tomlString(nameOf(expected.kind)));
        if (!expected.file.empty())
            writeKey("file", tomlString(relative(expected.file)));
        if (expected.line != 0)
            writeKey("line", std::to_string(expected.line));
        writeUnknown(expected.unknownKeys);
    }

    const Launch& launch_;
    std::map<std::string, Comment> comments_;
    std::filesystem::path folder_;
    std::string prefix_;
    std::string text_;
};

} // namespace

std::string launchFileText(const Launch& launch, const std::string& path)
{
    return LaunchWriter(launch, path).text();
}

void writeLaunchFile(const Launch& launch, const std::string& path)
{
    os::writeFile(path, launchFileText(launch, path));
}

} // namespace clyde
