#pragma once

#include "cli/options/command_line.h"
#include "run/run_options.h"

#include <map>

// Each returns the exit status: 0 ran and found no error, 1 found one, 2 could not run.
namespace clyde {

class Session;
struct Report;

enum class Output { Text, Json };

/// What `serve` adds to a command. Such a run gives every buffer.
struct ServedRun {
    /// Stands in for the contents of the command's file.
    std::optional<std::string> sourceText;
    std::map<std::string, LentArray> arrays;
    Allocate allocateResult;
};

/// Does what the command asks, and prints nothing.
Report runOnce(Session& session, const RunCommand& command, const ServedRun* served = nullptr);

int execute(const DevicesCommand& command, Output output);
int execute(const DoctorCommand& command, Output output);
int execute(const FormatCommand& command, Output output);
int execute(const LspCommand& command, Output output);
int execute(const RunCommand& command, Output output);
int execute(const ServeCommand& command, Output output);
int execute(const TestCommand& command, Output output);
/// Returns only by refusing.
int execute(const WindowCommand& command, Output output);
/// `capture` returns the program's own status.
int execute(const ProgramCommand& command, Output output);
int execute(const ProfileProgramCommand& command, Output output);

} // namespace clyde
