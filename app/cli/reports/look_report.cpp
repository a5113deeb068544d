#include "cli/reports/look_report.h"

#include "checks/trace/trace.h"
#include "cli/reports/json_report.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

std::string valuesLine(const std::vector<TracedValue>& values)
{
    return join(
        mapped(values, [](const TracedValue& value) { return value.name + " = " + value.text; }),
        ", ");
}

/// Each array's numbers, flat; none unless the step has a barrier.
std::vector<NamedValue> localMemoryAfter(const Trace& trace, std::size_t step)
{
    std::vector<NamedValue> arrays;
    for (const Trace::LocalMemory& memory : trace.recordsLocalMemory(step)
                                                ? trace.localMemoryAt(step)
                                                : std::vector<Trace::LocalMemory>()) {
        const std::vector<Leaf> leaves = leavesOf(memory.contents.element);
        arrays.push_back({memory.name});
        for (std::uint64_t element = 0; element < memory.contents.count(); ++element)
            for (const Leaf& leaf : leaves)
                arrays.back().lanes.push_back(memory.contents.number(element, leaf));
    }
    return arrays;
}

void printTrace(const Report& report, const Trace& trace)
{
    fmt::print("Work-item {}:\n", idText(trace.origin().item, trace.origin().dimensions));
    for (std::size_t step = 0; step < trace.size(); ++step) {
        const Location& where = trace.pointOf(step).where;
        const auto source = report.program.sources.find(where.file);
        const std::string text =
            std::string(2 * trace.depthOf(step), ' ') +
            excerpt(source != report.program.sources.end() ? lineOf(source->second, where.line)
                                                           : "",
                    56);
        const std::string line =
            fmt::format("{}:{:<4} {:<60} {}{}", where.file, where.line, text,
                        valuesLine(trace.assignedBy(step)), trace.fails(step) ? " FAILS" : "");
        fmt::print("{}\n", trim(line));
        for (const NamedValue& array : localMemoryAfter(trace, step))
            fmt::print("  {}\n", valuesText({array}));
    }
    if (!trace.limitText().empty())
        fmt::print("{} --around and --from choose another part.\n", trace.limitText());
}

void printProbe(const ProbedValues& values)
{
    fmt::print("{}\n", values.probe.name);
    const Size3& global = values.range.global;
    for (std::uint64_t item = 0; item < values.range.items(); ++item) {
        const std::uint64_t x = item % global[0];
        const bool endsLine = x % 8 == 7 || x + 1 == global[0];
        fmt::print("{} {}{}", x % 8 == 0 ? "  " + values.idTextOf(item) + ":" : "",
                   values.has(item) ? values.textAt(item) : (values.fails(item) ? "?" : "-"),
                   endsLine ? "\n" : "");
    }
}

void printFailingItems(const Report& report, const FailingItems& items)
{
    constexpr std::size_t mostLines = 24;
    fmt::print("{}:{}:{}: note: {} in {} of {} work-items [{}]\n", items.where.file,
               items.where.line, items.where.column, nameOf(items.kind),
               groupedDigits(items.count()), groupedDigits(items.range.items()),
               stepTitle(report, items.step));
    for (const std::string& line : items.describe(mostLines))
        fmt::print("  {}\n", line);
}

nlohmann::ordered_json failingItemsJson(const FailingItems& items)
{
    return {{"kind", nameOf(items.kind)}, {"file", items.where.file},
            {"line", items.where.line},   {"column", items.where.column},
            {"step", items.step + 1},     {"work_items", items.count()},
            {"runs", items.runs()}};
}

nlohmann::ordered_json valueJson(const TracedValue& value)
{
    auto parts = nlohmann::ordered_json::array();
    for (const TracedValue::Part& part : value.parts) {
        const auto* number = std::get_if<Number>(&part);
        parts.push_back(number != nullptr ? lanesJson({*number})
                                          : nlohmann::ordered_json(std::get<std::string>(part)));
    }
    if (parts.empty())
        return value.text;
    return parts.size() == 1 ? parts[0] : parts;
}

nlohmann::ordered_json traceJson(const Trace& trace)
{
    auto entries = nlohmann::ordered_json::array();
    for (std::size_t step = 0; step < trace.size(); ++step) {
        const TracePoint& point = trace.pointOf(step);
        if (point.kind == TracePoint::Kind::Entry)
            continue;
        auto values = nlohmann::ordered_json::object();
        for (const TracedValue& value : trace.assignedBy(step))
            values[value.name] = valueJson(value);
        entries.push_back({{"file", point.where.file},
                           {"line", point.where.line},
                           {"values", values},
                           {"depth", trace.depthOf(step)},
                           {"fails", trace.fails(step)}});
        for (const NamedValue& array : localMemoryAfter(trace, step))
            entries.back()["local_memory"][array.name] = lanesJson(array.lanes);
    }
    return entries;
}

} // namespace

void printLooks(const Report& report)
{
    const Answers& answers = report.answers;
    if (report.frames &&
        (!answers.traces.empty() || !answers.probes.empty() || answers.writers || answers.coverage))
        fmt::print("In frame {}:\n", report.frames->current);
    for (const auto& trace : report.answers.traces)
        printTrace(report, *trace);
    if (report.answers.traces.size() == 2)
        fmt::print("{}\n", report.answers.traces[0]->partingText(*report.answers.traces[1]));
    for (const auto& values : report.answers.probes)
        printProbe(*values);
    if (report.answers.writers && report.answers.writers->empty())
        fmt::print("Nothing wrote that element.\n");
    for (const Finding& writer : report.answers.writers.value_or(std::vector<Finding>())) {
        fmt::print("{}:{}:{}: note: `{}` wrote it {} [{}]\n", writer.where.file, writer.where.line,
                   writer.where.column, writer.message, counted(writer.count, "time"),
                   stepTitle(report, *writer.step));
        for (const Sample& sample : writer.samples)
            fmt::print("  {}\n", sampleText(sample, writer.dimensions));
    }
    if (report.answers.failingItems) {
        for (const auto& items : *report.answers.failingItems)
            printFailingItems(report, *items);
        if (report.answers.failingItems->empty())
            fmt::print("No check on the device failed on that line.\n");
    }
    for (const auto& [where, line] : report.answers.coverage.value_or(Counts()).lines)
        fmt::print("{}:{}: {}{}\n", where.file, where.line,
                   line.items == 0 ? "never reached" : counted(line.items, "work-item"),
                   line.diverges ? "; a group parts ways here" : "");
}

void addLooksJson(const Report& report, nlohmann::ordered_json& json)
{
    if (!report.answers.traces.empty()) {
        const Trace& trace = *report.answers.traces[0];
        json["trace"] = traceJson(trace);
        json["trace_is_whole"] = trace.limitText().empty();
    }
    if (report.answers.traces.size() == 2) {
        json["other_trace"] = traceJson(*report.answers.traces[1]);
        const std::optional<std::size_t> parting =
            report.answers.traces[0]->partingFrom(*report.answers.traces[1]);
        const Location* last =
            parting > 0U ? &report.answers.traces[0]->pointOf(*parting - 1).where : nullptr;
        json["paths_part_after"] =
            last != nullptr ? nlohmann::ordered_json{{"file", last->file}, {"line", last->line}}
                            : nlohmann::ordered_json();
    }
    for (const auto& values : report.answers.probes) {
        nlohmann::ordered_json& list = json["probes"][values->probe.name] =
            nlohmann::ordered_json::array();
        for (std::uint64_t item = 0; item < values->range.items(); ++item)
            list.push_back(values->has(item) ? lanesJson(values->lanesAt(item))
                                             : nlohmann::ordered_json());
    }
    if (report.answers.writers) {
        json["writers"] = findingsJson(*report.answers.writers);
        for (nlohmann::ordered_json& writer : json["writers"])
            for (const char* key : {"kind", "severity", "buffer", "advice"})
                writer.erase(key);
    }
    if (report.answers.failingItems) {
        json["failing_items"] = nlohmann::ordered_json::array();
        for (const auto& items : *report.answers.failingItems)
            json["failing_items"].push_back(failingItemsJson(*items));
    }
    for (const auto& [where, line] : report.answers.coverage.value_or(Counts()).lines)
        json["coverage"].push_back({{"file", where.file},
                                    {"line", where.line},
                                    {"work_items", line.items},
                                    {"diverges", line.diverges}});
}

} // namespace clyde
