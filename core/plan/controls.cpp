#include "plan/controls.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

const Parameter* numberParameterOf(const Step& step, const std::vector<Signature>& kernels,
                                   std::string_view name)
{
    for (const Signature& kernel : kernels) {
        const Parameter* parameter = kernel.parameter(name);
        if ((kernel.name == step.kernel || (step.kernel.empty() && kernels.size() == 1)) &&
            parameter != nullptr && parameter->kind == Parameter::Kind::Value &&
            parameter->type.isNumeric())
            return parameter;
    }
    return nullptr;
}

} // namespace

void ControlHistory::set(std::uint64_t frame, const Bindings& values)
{
    for (auto& [name, changes] : changes_)
        changes.erase(changes.upper_bound(frame), changes.end());
    for (const Binding& value : values)
        if (const std::string* old = valueIn(frame, value.name);
            old == nullptr || *old != value.text)
            changes_[value.name][frame] = value.text;
}

const std::string* ControlHistory::valueIn(std::uint64_t frame, const std::string& name) const
{
    const auto changes = changes_.find(name);
    if (changes == changes_.end())
        return nullptr;
    const auto later = changes->second.upper_bound(frame);
    return later != changes->second.begin() ? &std::prev(later)->second : nullptr;
}

const Control* findControl(const Launch& launch, std::string_view name)
{
    const auto found = std::ranges::find(launch.controls, name, &Control::name);
    return found != launch.controls.end() ? &*found : nullptr;
}

const Parameter* controlledParameter(const Launch& launch, const std::vector<Signature>& kernels,
                                     std::string_view name)
{
    for (const Step& step : launch.steps)
        if (const Parameter* parameter = numberParameterOf(step, kernels, name))
            return parameter;
    return nullptr;
}

std::optional<std::string> controlValue(const Launch& launch, const Report& plan,
                                        const std::string& name)
{
    if (const Binding* variable = findBinding(launch.variables, name))
        return variable->text;
    for (std::size_t step = 0; step < launch.steps.size(); ++step) {
        if (numberParameterOf(launch.steps[step], plan.program.kernels, name) == nullptr)
            continue;
        if (const Binding* given = findBinding(launch.steps[step].arguments, name))
            return given->text;
        for (std::size_t i = 0; step < plan.steps.size() && i < plan.steps[step].arguments.size();
             ++i)
            if (plan.steps[step].arguments[i].name == name)
                return plan.steps[step].arguments[i].spec;
    }
    return std::nullopt;
}

void setControlValue(Launch& launch, const std::vector<Signature>& kernels, const Binding& value)
{
    if (findBinding(launch.variables, value.name) != nullptr)
        return setBinding(launch.variables, value.name, value.text);
    for (Step& step : launch.steps)
        if (numberParameterOf(step, kernels, value.name) != nullptr)
            setBinding(step.arguments, value.name, value.text);
}

std::vector<Control::Kind> controlKindsFor(const Launch& launch, const Report& plan,
                                           const std::string& name)
{
    using Kind = Control::Kind;
    const Parameter* parameter = controlledParameter(launch, plan.program.kernels, name);
    if (findBinding(launch.variables, name) != nullptr ||
        (parameter != nullptr && parameter->type.count == 1))
        return {Kind::Slider, Kind::Switch};
    if (parameter == nullptr || parameter->type.count > 4)
        return {};
    return parameter->type.count == 2 ? std::vector{Kind::Pointer}
                                      : std::vector{Kind::Colour, Kind::Pointer};
}

Control newControl(const Launch& launch, const Report& plan, const std::string& name,
                   Control::Kind kind)
{
    if (kind != Control::Kind::Slider)
        return {name, kind};
    const Number number = parseNumber(controlValue(launch, plan, name).value_or("")).value_or(0.0);
    const Parameter* parameter = controlledParameter(launch, plan.program.kernels, name);
    const bool isWhole = parameter != nullptr ? !isFloating(parameter->type.scalar)
                                              : !std::holds_alternative<double>(number);
    const double value = std::isfinite(2 * toDouble(number)) ? toDouble(number) : 0;
    const double reach = std::max(value == 0 ? 1 : 2 * std::abs(value), isWhole ? 10.0 : 0.0);
    return {name, kind, value < 0 ? -reach : 0, reach, false, isWhole ? 1.0 : 0.0};
}

std::string sliderValue(const Control& control, double position)
{
    const double exact = control.isLogarithmic
                             ? control.low * std::pow(control.high / control.low, position)
                             : std::lerp(control.low, control.high, position);
    // No more digits than a slider can tell apart.
    const double reach = control.isLogarithmic ? std::min(exact, control.high - control.low)
                                               : control.high - control.low;
    const double unit =
        control.step > 0 ? control.step : std::pow(10, std::floor(std::log10(reach)) - 3);
    const double value =
        std::clamp(std::round(exact / unit) * unit, control.low, control.high) + 0.0;
    const std::string text = fmt::format("{:.15g}", value);
    // `1 / rate` would be a division of whole numbers.
    const bool isWhole = control.step >= 1 && control.step == std::floor(control.step);
    return isWhole || text.find_first_of(".e") != std::string::npos ? text : text + ".0";
}

double sliderPosition(const Control& control, double value)
{
    const double position =
        control.isLogarithmic ? std::log(value / control.low) / std::log(control.high / control.low)
                              : (value - control.low) / (control.high - control.low);
    return position > 0 ? std::min(position, 1.0) : 0;
}

std::vector<std::string> sweepValues(const Control& control, unsigned count)
{
    if (control.kind == Control::Kind::Switch)
        return {"0", "1"};
    std::vector<std::string> values;
    for (unsigned i = 0; i < count; ++i)
        values.push_back(sliderValue(control, i / std::max(count - 1.0, 1.0)));
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

void warnOfIdleControls(const Launch& launch, Report& report)
{
    for (const Control& control : launch.controls) {
        const std::vector<Control::Kind> kinds = controlKindsFor(launch, report, control.name);
        if (std::ranges::count(kinds, control.kind) > 0)
            continue;
        report.findings.push_back(
            {.message = kinds.empty() ? fmt::format("The control `{}` moves nothing", control.name)
                                      : fmt::format("`{}` cannot be a {}", control.name,
                                                    controlKindNames().at(
                                                        static_cast<std::size_t>(control.kind))),
             .where = control.where,
             .severity = Severity::Warning,
             .advice =
                 "A slider or a switch takes a variable or a scalar parameter. A colour takes "
                 "a parameter of 3 or 4 lanes, and a pointer one of 2 to 4."});
    }
}

} // namespace clyde
