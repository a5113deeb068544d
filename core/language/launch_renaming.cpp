#include "language/name_uses.h"
#include "model/text.h"

#include <algorithm>

namespace clyde {
namespace {

struct NameChange {
    std::string from;
    std::string to;

    void inName(std::string& name) const { name = name == from ? to : name; }

    void inExpression(std::string& text) const
    {
        if (!trim(text).starts_with('@'))
            text = replaceNames(text, {{from, to}});
    }

    void inExpressionsOf(Step& step) const
    {
        for (auto* sizes : {&step.global, &step.local, &step.offset})
            for (std::string& size : *sizes)
                inExpression(size);
        for (Binding& argument : step.arguments)
            inExpression(argument.text);
        inExpression(step.repeat);
    }
};

void renameKernel(Launch& launch, const NameChange& change)
{
    for (Step& step : launch.steps)
        change.inName(step.kernel);
    for (ExpectedBuffer& expected : launch.expectedBuffers)
        if (expected.source == ExpectedBuffer::Source::Kernel)
            change.inName(expected.values.text);
}

void renameDefine(Launch& launch, const NameChange& change)
{
    for (Bindings* defines : {&launch.defines, &launch.tune.vary})
        for (Binding& define : *defines)
            change.inName(define.name);
    if (findBinding(launch.variables, change.from) != nullptr)
        return;
    for (Bindings* bindings : {&launch.defines, &launch.variables, &launch.buffers})
        for (Binding& binding : *bindings)
            change.inExpression(binding.text);
    for (std::string& constraint : launch.tune.constraints)
        change.inExpression(constraint);
    for (Step& step : launch.steps)
        change.inExpressionsOf(step);
}

void renameParameter(Launch& launch, const NameChange& change, const std::string& kernel)
{
    // Outside `args`, the name then means that variable or buffer.
    const bool isShared = findBinding(launch.variables, change.from) != nullptr ||
                          findBinding(launch.buffers, change.from) != nullptr;
    const auto runsIt = [&](const Step& step) {
        return step.kernel == kernel || step.kernel.empty();
    };
    for (Step& step : launch.steps) {
        if (!runsIt(step))
            continue;
        if (!isShared)
            change.inExpressionsOf(step);
        else if (findBinding(step.arguments, change.from) == nullptr)
            setBinding(step.arguments, change.from, change.from);
        for (Binding& argument : step.arguments)
            change.inName(argument.name);
    }
    if (isShared || !std::ranges::all_of(launch.steps, runsIt))
        return;
    for (ExpectedBuffer& expected : launch.expectedBuffers) {
        change.inName(expected.values.name);
        if (expected.source == ExpectedBuffer::Source::Values ||
            expected.source == ExpectedBuffer::Source::NumPy)
            change.inExpression(expected.values.text);
    }
    for (Control& control : launch.controls)
        change.inName(control.name);
    for (Swap& swap : launch.swaps) {
        change.inName(swap.first);
        change.inName(swap.second);
    }
    change.inName(launch.view.buffer);
}

} // namespace

Launch Renaming::applyTo(Launch launch) const
{
    const NameChange change{declaration.name, name};
    if (declaration.isKernel)
        renameKernel(launch, change);
    else if (declaration.kind == Declaration::Kind::Macro)
        renameDefine(launch, change);
    else if (declaration.kind == Declaration::Kind::Variable && !declaration.owner.empty())
        renameParameter(launch, change, declaration.owner);
    return launch;
}

} // namespace clyde
