#include "cli/reports/times_report.h"

#include "cli/reports/json_report.h"
#include "model/text.h"
#include "os/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

using Json = nlohmann::ordered_json;
using Total = ProgramTimes::Total;

/// In bytes a second; nothing if it took no time that is known.
std::optional<double> rateOf(const Total& transfer)
{
    return transfer.ms > 0 && transfer.bytes > 0
               ? std::optional(static_cast<double>(transfer.bytes) / transfer.ms * 1e3)
               : std::nullopt;
}

std::string quoted(const std::string& text)
{
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string placeOf(const std::vector<HostFrame>& stack)
{
    const HostFrame* frame = usersFrameIn(stack);
    if (frame != nullptr)
        return fmt::format("{}:{}", frame->file, frame->line);
    const auto own = std::ranges::find_if(stack, [](const HostFrame& each) {
        return !contains(each.function.substr(0, each.function.find('(')), "cl::");
    });
    return own == stack.end() ? "?"
                              : excerpt(own->function.substr(0, own->function.rfind('(')), 80) +
                                    " in " + own->module;
}

std::string microseconds(std::int64_t nanoseconds)
{
    return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

} // namespace

std::string timesText(const ProgramTimes& times)
{
    std::string text = fmt::format("The program ran for {}.\n", durationText(times.wallMs));
    const auto row = [&](const std::string& name, double ms, bool isKnown,
                         const std::string& rest) {
        text += fmt::format("  {:<32} {:>10} {:>6}   {}\n", excerpt(name, 32),
                            isKnown ? durationText(ms) : "unknown",
                            isKnown ? fmt::format("{:.1f}%", 100 * ms / times.wallMs) : "", rest);
    };
    const auto section = [&](const char* title, bool hasRows) {
        text += hasRows ? fmt::format("\n{}\n", title) : "";
    };
    section("Kernels", !times.kernels.empty());
    for (const Total& kernel : times.kernels)
        row(kernel.name, kernel.ms, times.hasDeviceTimes,
            fmt::format("{} launch{}{}", groupedDigits(kernel.count), kernel.count == 1 ? "" : "es",
                        times.hasDeviceTimes && kernel.count > 1
                            ? ", " + durationText(kernel.ms / static_cast<double>(kernel.count)) +
                                  " each"
                            : ""));
    section("Transfers", !times.transfers.empty());
    for (const Total& transfer : times.transfers)
        row(transfer.name, transfer.ms, times.hasDeviceTimes || transfer.ms > 0,
            fmt::format("{}, {}{}", counted(transfer.count, "time"), sizeInWords(transfer.bytes),
                        rateOf(transfer) ? fmt::format(", {:.3g} GB/s", *rateOf(transfer) / 1e9)
                                         : ""));
    section("The host waits", times.builds.count > 0 || !times.waits.empty());
    if (times.builds.count > 0)
        row("builds", times.builds.ms, true, counted(times.builds.count, "time"));
    for (const Total& wait : times.waits)
        row(wait.name, wait.ms, true, counted(wait.count, "time"));
    section("The device is idle", !times.devices.empty());
    for (const ProgramTimes::DeviceUse& device : times.devices)
        row(device.name, device.idleMs, true,
            durationText(device.idleBetweenMs) + " of that between its first command and its last");
    section("What to try", !times.advice.empty());
    for (const ProgramTimes::Advice& advice : times.advice)
        text += fmt::format("{}: {}. At stake: {}.\n  {}\n", placeOf(advice.stack), advice.message,
                            durationText(advice.ms), advice.cure);
    return text;
}

Json timesJson(const ProgramTimes& times)
{
    const auto onDevice = [&](double ms) {
        return times.hasDeviceTimes || ms > 0 ? Json(ms) : Json();
    };
    Json json{
        {"wall_ms", times.wallMs}, {"build_ms", times.builds.ms}, {"builds", times.builds.count}};
    for (const char* list : {"kernels", "transfers", "waits", "devices", "advice"})
        json[list] = Json::array();
    for (const Total& kernel : times.kernels)
        json["kernels"].push_back(
            {{"name", kernel.name}, {"launches", kernel.count}, {"total_ms", onDevice(kernel.ms)}});
    for (const Total& transfer : times.transfers)
        json["transfers"].push_back(
            {{"direction", transfer.name},
             {"count", transfer.count},
             {"bytes", transfer.bytes},
             {"total_ms", onDevice(transfer.ms)},
             {"bytes_per_second", rateOf(transfer) ? Json(*rateOf(transfer)) : Json()}});
    for (const Total& wait : times.waits)
        json["waits"].push_back(
            {{"call", wait.name}, {"count", wait.count}, {"total_ms", wait.ms}});
    for (const ProgramTimes::DeviceUse& device : times.devices)
        json["devices"].push_back({{"name", device.name},
                                   {"busy_ms", device.busyMs},
                                   {"idle_ms", device.idleMs},
                                   {"idle_between_commands_ms", device.idleBetweenMs}});
    for (const ProgramTimes::Advice& advice : times.advice) {
        const HostFrame* frame = usersFrameIn(advice.stack);
        json["advice"].push_back({{"kind", advice.kind},
                                  {"message", advice.message},
                                  {"advice", advice.cure},
                                  {"file", frame != nullptr ? Json(frame->file) : Json()},
                                  {"line", frame != nullptr ? Json(frame->line) : Json()},
                                  {"count", advice.count},
                                  {"at_stake_ms", advice.ms},
                                  {"host", stackJson(advice.stack)}});
    }
    return json;
}

void writeTraceEvents(const Timeline& timeline, const std::string& path)
{
    constexpr std::array categories{"kernel", "transfer", "build", "wait", "call"};
    const std::vector<std::string> names = mapped(timeline.names, quoted);
    const std::vector<std::string> places =
        mapped(timeline.stacks, [](const auto& stack) { return quoted(placeOf(stack)); });
    os::OutputFile file(path);
    std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
    const char* comma = "\n";
    const auto add = [&](std::size_t row, const std::string& fields) {
        text += fmt::format(R"({}{{"pid":{},"tid":{},{}}})", std::exchange(comma, ",\n"),
                            timeline.rows[row].process, row + 1, fields);
        if (text.size() > 1U << 20U)
            file.write(std::exchange(text, {}));
    };
    for (std::size_t row = 0; row < timeline.rows.size(); ++row) {
        add(row, fmt::format(R"("ph":"M","name":"thread_name","args":{{"name":{}}})",
                             quoted(timeline.rows[row].title)));
        for (const Timeline::Span& span : timeline.rows[row].spans) {
            const bool isLaunch = span.kind == Timeline::Kind::Launch;
            // The call that makes a launch must not pass for one.
            const bool enqueues =
                span.kind == Timeline::Kind::Call && !names[span.name].starts_with("\"clEnqueue");
            add(row,
                fmt::format(
                    R"("ph":"X","cat":"{}","name":{},"ts":{},"dur":{},"args":{{"host":{}{}}})",
                    categories.at(static_cast<std::size_t>(span.kind)),
                    enqueues ? "\"Enqueue " + names[span.name].substr(1) : names[span.name],
                    microseconds(span.start), microseconds(span.end - span.start),
                    places[span.stack],
                    span.detail == 0
                        ? ""
                        : fmt::format(R"(,"{}":{})", isLaunch ? "launch" : "bytes", span.detail)));
        }
    }
    // Each end of a flow belongs to the span that its time lies in.
    for (std::size_t id = 0; id < timeline.arrows.size(); ++id) {
        const Timeline::Arrow& arrow = timeline.arrows[id];
        const Timeline::Span& to = timeline.at(arrow.to);
        const std::int64_t tail = timeline.at(arrow.from).start;
        const std::string fields =
            fmt::format(R"("cat":"wait","name":"waited for","id":{},"ts":)", id + 1);
        add(arrow.from.row, R"("ph":"s",)" + fields + microseconds(tail));
        add(arrow.to.row, R"("ph":"f","bp":"e",)" + fields +
                              microseconds(std::max(to.start, timeline.headOf(arrow) - 1)));
    }
    file.write(text + "\n]}\n");
    file.commit();
}

} // namespace clyde
