// The other end of the Python package. Its first line names a file in memory, through which all
// arrays go. Then each line of stdin is a command as JSON:
//
//     {"words": ["run", "add.cl", "-aa=@<a>"], "source": null, "free": 4096,
//      "arrays": {"a": {"header": "{'descr': '<f4', ...}", "offset": 0}}}
//
// The answer is a line with the JSON report, and a line with the findings as text and the buffers
// as `arrays`, which lie from `free` on. One that is as it was given is left out.

#include "cli/commands/commands.h"
#include "cli/reports/json_report.h"
#include "cli/reports/saving.h"
#include "cli/reports/text_report.h"
#include "data/files/npy_header.h"
#include "os/shared_memory.h"
#include "tasks/session.h"

#include <fmt/core.h>
#include <iostream>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

class PythonService {
public:
    std::string memoryPath() const { return memory_.path(); }

    Report serve(const nlohmann::json& request, nlohmann::json& results)
    {
        RunCommand command = parse_(request.at("words").get<std::vector<std::string>>());
        ServedRun served{.allocateResult = [this](std::size_t size) { return allocate(size); }};
        if (!request.at("source").is_null())
            served.sourceText = request.at("source").get<std::string>();
        const nlohmann::json& given = request.at("arrays");
        for (const auto& [name, array] : given.items())
            served.arrays["<" + name + ">"] = {
                array.at("header"), {memory_.path(), array.at("offset")}, ++arraysLent_};
        free_ = request.at("free");
        Report report = runOnce(session_, command, &served);
        for (const BufferReport& buffer : report.buffers)
            if (buffer.after && !(buffer.after == buffer.before && given.contains(buffer.name)))
                results[buffer.name] = handOver(*buffer.after);
        return report;
    }

private:
    Bytes allocate(std::size_t size)
    {
        constexpr std::size_t alignment = 4096;
        const std::uint64_t offset = (free_ + alignment - 1) / alignment * alignment;
        free_ = offset + size;
        return os::mapShared({memory_.path(), offset}, size);
    }

    nlohmann::json handOver(const Array& array)
    {
        Bytes copy;
        if (array.bytes.place() == nullptr) {
            copy = allocate(array.bytes.size());
            std::ranges::copy(array.bytes.span(), copy.data());
        }
        const Bytes& shared = copy.place() != nullptr ? copy : array.bytes;
        return {
            {"header", npyHeaderText(array)},
            {"offset", shared.place()->offset},
            {"is_padded", array.element.kind == Type::Kind::Vector && array.element.count == 3}};
    }

    os::MemoryFile memory_;
    Session session_;
    std::function<RunCommand(std::vector<std::string>)> parse_ = kernelCommandParser();
    std::uint64_t arraysLent_ = 0;
    std::uint64_t free_ = 0;
};

} // namespace

int execute(const ServeCommand& /*command*/, Output /*output*/)
{
    // Else each byte of a request takes a call of its own.
    std::ios::sync_with_stdio(false);
    PythonService service;
    fmt::print("{}\n", nlohmann::json{{"memory", service.memoryPath()}}.dump());
    for (std::string line; std::fflush(stdout) == 0 && std::getline(std::cin, line);) {
        Report report;
        nlohmann::json rest{{"arrays", nlohmann::json::object()}};
        try {
            writeOrReport(report, [&] {
                report = service.serve(nlohmann::json::parse(line), rest["arrays"]);
            });
        } catch (const std::exception& error) {
            report.findings = {{.message = error.what()}};
        }
        for (const Finding& finding : report.findings)
            rest["texts"].push_back(findingText(report, finding));
        fmt::print("{}\n{}\n", reportJson(report, {}),
                   rest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    return 0;
}

} // namespace clyde
