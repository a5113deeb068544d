// The other end of the Python package. Each line of stdin is a command as JSON:
//
//     {"words": ["run", "add.cl", "-g", "8"], "source": null, "folder": "/dev/shm/x", "given":
//     ["a"]}
//
// The answer is a line with the JSON report, and a line with the findings as text and the .npy file
// in `folder` of each buffer. A buffer in `given` has no file if it is as it was given.

#include "cli/commands/commands.h"
#include "cli/reports/json_report.h"
#include "cli/reports/saving.h"
#include "cli/reports/text_report.h"
#include "data/files/data_file.h"
#include "tasks/session.h"

#include <fmt/core.h>
#include <iostream>
#include <nlohmann/json.hpp>

namespace clyde {
namespace {

Report serveOne(Session& session, const nlohmann::json& request, nlohmann::json& files)
{
    Command parsed = parseCommandLine(request.at("words").get<std::vector<std::string>>());
    auto* command = std::get_if<RunCommand>(&parsed);
    if (command == nullptr)
        throw Refusal("`serve` takes only commands on a kernel");
    command->isServed = true;
    if (!request.at("source").is_null())
        command->sourceText = request.at("source").get<std::string>();
    Report report = runOnce(session, *command);

    const auto given = request.at("given").get<std::set<std::string>>();
    for (const BufferReport& buffer : report.buffers) {
        if (!buffer.after || (buffer.after == buffer.before && given.contains(buffer.name)))
            continue;
        const std::string path =
            fmt::format("{}/result{}.npy", request.at("folder").get<std::string>(), files.size());
        saveDataFile(path, buffer.name, *buffer.after);
        files[buffer.name] = path;
    }
    return report;
}

} // namespace

int execute(const ServeCommand& /*command*/, Output /*output*/)
{
    Session session;
    for (std::string line; std::getline(std::cin, line);) {
        Report report;
        nlohmann::json rest{{"files", nlohmann::json::object()}};
        try {
            writeOrReport(report, [&] {
                report = serveOne(session, nlohmann::json::parse(line), rest["files"]);
            });
        } catch (const std::exception& error) {
            report.findings = {{.message = error.what()}};
        }
        for (const Finding& finding : report.findings)
            rest["texts"].push_back(findingText(report, finding));
        fmt::print("{}\n{}\n", reportJson(report, {}),
                   rest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
        if (std::fflush(stdout) != 0)
            return 2;
    }
    return 0;
}

} // namespace clyde
