#include "cli/options/launch_flags.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

void chooseKernel(Launch& launch, const std::string& kernel)
{
    if (launch.steps.size() == 1) {
        launch.steps[0].kernel = kernel;
        launch.steps[0].keyPlaces.erase("kernel");
        return;
    }
    std::vector<std::string> names;
    names.reserve(launch.steps.size());
    for (const Step& step : launch.steps)
        names.push_back(step.kernel);
    const bool dropsSteps =
        std::erase_if(launch.steps, [&](const Step& step) { return step.kernel != kernel; }) > 0;
    if (launch.steps.empty())
        throw Refusal(fmt::format("No step runs `{}`. {}", kernel, suggestName(kernel, names)));
    // They describe the result of all the steps.
    if (dropsSteps)
        launch.expectedBuffers.clear();
}

/// A name means the variable or buffer of that name, else the argument of the steps that give it.
void overrideArgument(Launch& launch, const Binding& given)
{
    for (Bindings* shared : {&launch.variables, &launch.buffers}) {
        if (findBinding(*shared, given.name) != nullptr)
            return setBinding(*shared, given.name, given.text);
    }
    const auto givesIt = [&](const Step& step) {
        return findBinding(step.arguments, given.name) != nullptr;
    };
    if (launch.steps.size() > 1 && std::ranges::none_of(launch.steps, givesIt)) {
        std::vector<std::string> names;
        for (const Bindings* bindings : {&launch.variables, &launch.buffers})
            for (const Binding& binding : *bindings)
                names.push_back(binding.name);
        for (const Step& step : launch.steps)
            for (const Binding& binding : step.arguments)
                names.push_back(binding.name);
        throw Refusal(fmt::format("The launch file has no variable, buffer or argument `{}`. {}",
                                  given.name, suggestName(given.name, names)));
    }
    for (Step& step : launch.steps)
        if (launch.steps.size() == 1 || givesIt(step))
            setBinding(step.arguments, given.name, given.text);
}

void overrideSizes(Step& step, const LaunchFlags& flags)
{
    const auto apply = [&](const char* key, const std::optional<std::string>& text,
                           std::vector<std::string>& sizes) {
        if (!text)
            return;
        sizes = *text == "auto" ? std::vector<std::string>() : splitSizes(*text);
        step.keyPlaces[key] = {};
    };
    apply("global", flags.global, step.global);
    apply("local", flags.local, step.local);
    apply("offset", flags.offset, step.offset);
}

} // namespace

Binding splitAssignment(const std::string& text, std::string_view flag, std::string_view form)
{
    const auto equals = text.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size())
        throw Refusal(fmt::format("{} takes {}, not `{}`", flag, form, excerpt(text)));
    return {std::string(trim(text.substr(0, equals))), text.substr(equals + 1)};
}

LoadedLaunch loadLaunch(const std::string& file, const LaunchFlags& flags)
{
    LoadedLaunch loaded =
        isLaunchFileName(file) ? readLaunchFile(file) : LoadedLaunch{{.source = file}};
    Launch& launch = loaded.launch;
    if (launch.steps.empty())
        launch.steps.emplace_back();
    if (!flags.kernel.empty())
        chooseKernel(launch, flags.kernel);
    for (Step& step : launch.steps)
        overrideSizes(step, flags);
    if (flags.frames)
        launch.frames = {"frames", *flags.frames};
    if (!flags.swaps.empty())
        launch.swaps = swapsIn(join(flags.swaps, ";"));
    for (const std::string& argument : flags.arguments)
        overrideArgument(launch, splitAssignment(argument, "--arg", "NAME=SPEC"));
    for (const std::string& define : flags.defines)
        setDefine(launch.defines, define);
    launch.includes.insert(launch.includes.begin(), flags.includes.begin(), flags.includes.end());
    launch.options = flags.options.value_or(launch.options);
    launch.device = flags.device;
    launch.debug = flags.debug;
    launch.allowsPython = flags.allowsPython;
    if (flags.checks)
        chooseChecks(launch, split(flags.checks->empty() ? "none" : *flags.checks, ','));
    if (flags.deepGroups)
        launch.deepGroups = deepGroupsNamed(*flags.deepGroups);
    if (flags.timeoutSeconds)
        launch.timeoutSeconds = flags.timeoutSeconds;
    return loaded;
}

} // namespace clyde
