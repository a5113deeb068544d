#include "cli/commands/commands.h"
#include "os/system.h"

#include <filesystem>

namespace clyde {

int execute(const WindowCommand& command, Output /*output*/)
{
    const std::string program = os::programBeside("clyde-gui");
    if (!std::filesystem::exists(program))
        throw Refusal(
            "This build of Clyde has no window. Use `clyde run FILE`, or see `clyde --help`");
    if (!os::hasDisplay())
        throw Refusal("There is no display to open the window on. Use `clyde run FILE`, or see "
                      "`clyde --help`");
    os::replaceProcess(program, command.file.empty() ? std::vector<std::string>()
                                                     : std::vector{command.file});
    throw Refusal("Could not start " + program);
}

} // namespace clyde
