#include "plan/launch_edits.h"

#include "model/text.h"
#include "plan/guess.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

const Signature* kernelNamed(const std::vector<Signature>& kernels, const std::string& name)
{
    const auto found = std::ranges::find(kernels, name, &Signature::name);
    return found == kernels.end() ? nullptr : &*found;
}

const Signature& firstUnusedKernel(const Launch& launch, const std::vector<Signature>& kernels)
{
    const auto unused = std::ranges::find_if(kernels, [&](const Signature& kernel) {
        return std::ranges::find(launch.steps, kernel.name, &Step::kernel) == launch.steps.end();
    });
    return unused != kernels.end() ? *unused : kernels.front();
}

} // namespace

Launch withGuesses(Launch launch, const Report& report)
{
    launch.steps.resize(std::max(launch.steps.size(), report.steps.size()));
    for (std::size_t i = 0; i < report.steps.size(); ++i) {
        Step& step = launch.steps[i];
        const StepReport& planned = report.steps[i];
        step.kernel = planned.kernel;
        if (planned.range && planned.globalIsGuess)
            step.global = splitSizes(sizeText(planned.range->global, planned.range->dimensions));
        if (planned.range && planned.range->local && planned.localIsGuess)
            step.local = splitSizes(sizeText(*planned.range->local, planned.range->dimensions));
        for (const ArgumentReport& argument : planned.arguments)
            if (argument.isGuess && !argument.spec.empty())
                setBinding(step.arguments, argument.name, argument.spec);
    }
    return launch;
}

Launch fittedToSource(Launch launch, const std::vector<Signature>& kernels)
{
    if (!launch.followsSource || kernels.empty())
        return launch;
    if (launch.steps.empty())
        launch.steps.emplace_back();
    for (Step& step : launch.steps) {
        const Signature* known = kernelNamed(kernels, step.kernel);
        const Signature& kernel = known != nullptr ? *known : firstUnusedKernel(launch, kernels);
        const bool wasNamed = !std::exchange(step.kernel, kernel.name).empty();
        const bool lostArguments = std::erase_if(step.arguments, [&](const Binding& given) {
                                       return kernel.parameter(given.name) == nullptr;
                                   }) > 0;
        if (known != nullptr || !wasNamed || !lostArguments)
            continue;
        // Another kernel, not the same one renamed: only what the user has just typed still holds.
        std::erase_if(step.arguments,
                      [](const Binding& given) { return !given.where.file.empty(); });
        for (const auto& [key, sizes] :
             {std::pair("global", &step.global), {"local", &step.local}, {"offset", &step.offset}})
            if (step.keyPlaces.contains(key))
                sizes->clear();
        launch.expectedBuffers.clear();
        launch.expectedFindings.clear();
        launch.swaps.clear();
        launch.controls.clear();
        launch.view = {};
    }
    return launch;
}

void setGlobalSize(Launch& launch, std::size_t step, std::vector<std::string> sizes,
                   const Report& plan)
{
    Step& changed = launch.steps.at(step);
    const bool wasGuess = std::exchange(changed.global, std::move(sizes)).empty();
    const Signature* kernel = kernelNamed(plan.program.kernels, changed.kernel);
    if (wasGuess && changed.local.empty() && kernel != nullptr && kernel->usesLocalMemory &&
        !kernel->requiredLocal && plan.device)
        changed.local = splitSizes(sizeText(
            guessLocal(*kernel, kernel->dimensions, plan.device->limits()), kernel->dimensions));
}

void applyFix(Step& step, const NDRange& was, const NDRange& fix)
{
    if (fix.local != was.local)
        step.local = splitSizes(fix.local ? sizeText(*fix.local, fix.dimensions) : "");
    if (fix.global == was.global && fix.dimensions == was.dimensions)
        return;
    step.global.resize(fix.dimensions);
    for (std::size_t axis = 0; axis < fix.dimensions; ++axis) {
        std::string& size = step.global[axis];
        if (size.empty() || parseNumber(size) || !fix.local) {
            size = std::to_string(fix.global.at(axis));
        } else if (fix.global.at(axis) != was.global.at(axis)) {
            // A local size that follows the global one would make a circle.
            const bool keepsName = axis < step.local.size() && isIdentifier(step.local[axis]) &&
                                   !contains(" gx gy gz ", " " + step.local[axis] + " ");
            size = fmt::format("round_up({}, {})", size,
                               keepsName ? step.local[axis] : std::to_string(fix.local->at(axis)));
        }
    }
}

std::string shareBuffer(Launch& launch, std::size_t step, const ArgumentReport& argument)
{
    if (findBinding(launch.buffers, argument.spec) != nullptr)
        return argument.spec;
    // A parameter that is left out takes the buffer of its own name, so that name would not do.
    std::string name = fmt::format("{}{}", argument.name, step + 1);
    while (findBinding(launch.buffers, name) != nullptr)
        name += "_";
    setBinding(launch.buffers, name, argument.spec);
    setBinding(launch.steps.at(step).arguments, argument.name, name);
    return name;
}

void chainToPreviousStep(Launch& launch, std::size_t step, const Report& plan)
{
    if (step == 0 || step > plan.steps.size())
        return;
    const StepReport& previous = plan.steps[step - 1];
    const Signature* from = kernelNamed(plan.program.kernels, previous.kernel);
    const Signature* to = kernelNamed(plan.program.kernels, launch.steps.at(step).kernel);
    if (from == nullptr || to == nullptr)
        return;
    for (const ArgumentReport& argument : previous.arguments) {
        const Parameter& result = *from->parameter(argument.name);
        const auto input = std::ranges::find_if(to->parameters, [&](const Parameter& parameter) {
            return parameter.seemsRead && parameter.takesBuffer() &&
                   parameter.type == result.type &&
                   parameter.imageDimensions == result.imageDimensions &&
                   parameter.imageKind == result.imageKind;
        });
        if (result.seemsWritten && !argument.buffer.empty() && input != to->parameters.end())
            return setBinding(launch.steps[step].arguments, input->name,
                              shareBuffer(launch, step - 1, argument));
    }
}

} // namespace clyde
