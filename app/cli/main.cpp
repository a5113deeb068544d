#include "cli/commands/commands.h"
#include "cli/reports/json_report.h"
#include "cli/reports/text_report.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

int execute(const FinishedCommand& /*command*/, Output /*output*/)
{
    return 0;
}

int executeAny(const std::vector<std::string>& words)
{
    // Known before parsing, since a mistake in the command line is reported as JSON too.
    const Output output = std::ranges::find(words, "--json") < std::ranges::find(words, "--")
                              ? Output::Json
                              : Output::Text;
    Report failure;
    try {
        return std::visit([&](const auto& command) { return execute(command, output); },
                          parseCommandLine(words));
    } catch (const Refusal& refusal) {
        failure.findings = {refusal.finding};
    } catch (const std::exception& error) {
        failure.findings = {{.message = error.what()}};
    }
    if (output == Output::Json)
        fmt::print("{}\n", reportJson(failure, {}));
    else
        printFindings(failure);
    return 2;
}

} // namespace
} // namespace clyde

int main(int argc, char** argv)
{
    try {
        const int status = clyde::executeAny({argv + 1, argv + argc});
        return std::fflush(stdout) == 0 ? status : 2;
    } catch (const std::exception&) {
        // Only printing can fail here, so there is nowhere to say so.
        return 2;
    }
}
