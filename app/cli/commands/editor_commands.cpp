#include "cli/commands/commands.h"
#include "cli/lsp/server.h"
#include "cli/reports/text_report.h"
#include "language/inspector.h"
#include "os/files.h"
#include "source/code_text.h"

namespace clyde {
namespace {

/// With `--check`, the finding about a file that would change.
std::optional<Finding> formatFile(Inspector& inspector, const std::string& path, bool onlyChecks,
                                  Report& report)
{
    const DecodedText text = os::readTextFile(path);
    const std::vector<TextEdit> edits = inspector.format(path, text.utf8);
    if (edits.empty())
        return std::nullopt;
    report.program.sources[path] = text.utf8;
    if (onlyChecks)
        return Finding{.message = "this is not formatted",
                       .where = {path, edits[0].line, edits[0].column},
                       .advice = "Run `clyde format` on the file."};
    const std::string formatted = CodeText(text.utf8).edited(edits);
    os::writeFile(path, encodeText(formatted, text.encoding).value_or(formatted));
    return std::nullopt;
}

} // namespace

int execute(const FormatCommand& command, Output /*output*/)
{
    Inspector inspector;
    Report report;
    bool couldNotRun = false;
    for (const std::string& path : command.files) {
        try {
            if (const auto finding = formatFile(inspector, path, command.onlyChecks, report))
                report.findings.push_back(*finding);
        } catch (const Refusal& refusal) {
            report.findings.push_back(refusal.finding);
            couldNotRun = true;
        }
    }
    printFindings(report);
    return couldNotRun ? 2 : static_cast<int>(!report.findings.empty());
}

int execute(const LspCommand& command, Output /*output*/)
{
    return lsp::serve(command.device);
}

} // namespace clyde
