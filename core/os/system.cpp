#include "os/system.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace clyde::os {

std::string programBeside(const std::string& name)
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

std::string helperFile(const std::string& name)
{
    for (const std::string& path : {programBeside(name), programBeside("../lib/clyde/" + name)})
        if (std::filesystem::exists(path))
            return std::filesystem::path(path).lexically_normal();
    throw std::runtime_error(programBeside(name) + " is missing: build or install Clyde again");
}

void replaceProcess(const std::string& program, std::vector<std::string> arguments)
{
    arguments.insert(arguments.begin(), program);
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments)
        pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    execv(program.c_str(), pointers.data());
}

std::string environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

namespace {

std::string userFolder(const char* variable, const std::string& inHome, const std::string& name)
{
    const std::string chosen = environmentVariable(variable);
    return (chosen.starts_with('/') ? chosen : environmentVariable("HOME") + inHome) + "/clyde/" +
           name;
}

std::function<void()> onInterrupt;

} // namespace

TemporaryVariable::TemporaryVariable(const std::string& name, const char* value)
{
    if (std::getenv(name.c_str()) == nullptr && setenv(name.c_str(), value, 0) == 0)
        name_ = name;
}

TemporaryVariable::~TemporaryVariable()
{
    if (!name_.empty())
        unsetenv(name_.c_str());
}

std::string userDataFolder(const std::string& name)
{
    return userFolder("XDG_DATA_HOME", "/.local/share", name);
}

std::string userCacheFolder(const std::string& name)
{
    return userFolder("XDG_CACHE_HOME", "/.cache", name);
}

InterruptHandler::InterruptHandler(std::function<void()> stop)
{
    onInterrupt = std::move(stop);
    struct sigaction action {};
    action.sa_handler = [](int) { onInterrupt(); };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
}

InterruptHandler::~InterruptHandler()
{
    static_cast<void>(std::signal(SIGINT, SIG_DFL));
}

bool hasDisplay()
{
    return !environmentVariable("DISPLAY").empty() ||
           !environmentVariable("WAYLAND_DISPLAY").empty() ||
           !environmentVariable("QT_QPA_PLATFORM").empty();
}

bool errorsGoToTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

std::optional<unsigned> terminalWidth()
{
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return std::nullopt;
    return size.ws_col;
}

void allowDeepRecursion()
{
    // Linux leaves at least 128 MiB below the stack, whatever the limit was at the start.
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 120U << 20U));
    setrlimit(RLIMIT_STACK, &limit);
}

void adviseHugePages(std::span<std::byte> memory)
{
    constexpr std::size_t hugePage = 2U << 20U;
    void* start = memory.data();
    std::size_t size = memory.size();
    if (std::align(hugePage, hugePage, start, size) != nullptr)
        madvise(start, size / hugePage * hugePage, MADV_HUGEPAGE);
}

Bytes allocateForFilling(std::size_t size)
{
    Bytes bytes(size);
    adviseHugePages(bytes.span());
    return bytes;
}

} // namespace clyde::os
