#include "cli/commands/progress_line.h"

#include "os/system.h"

#include <fmt/core.h>
#include <utility>

namespace clyde {

void ProgressLine::show(const Progress& progress)
{
    const bool isTerminal = os::errorsGoToTerminal();
    const auto now = std::chrono::steady_clock::now();
    if (now - lastShown_ < std::chrono::milliseconds(isTerminal ? 100 : 3000))
        return;
    lastShown_ = now;
    clear();
    fmt::print(stderr, "{}: {:.0f}%{}", progress.activity, 100 * progress.done,
               isTerminal ? "" : "\n");
    isOnScreen_ = isTerminal;
}

void ProgressLine::clear()
{
    if (std::exchange(isOnScreen_, false))
        static_cast<void>(std::fputs("\r\033[K", stderr));
}

} // namespace clyde
