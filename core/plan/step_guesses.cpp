#include "model/text.h"
#include "plan/step_planner.h"

#include <algorithm>
#include <fmt/core.h>

// The part of `StepPlanner` that guesses sizes from what the user has given.
namespace clyde {
namespace {

std::optional<std::size_t> axisOf(SizeRole role)
{
    constexpr std::array roles{SizeRole::Width, SizeRole::Height, SizeRole::Depth};
    const auto* found = std::ranges::find(roles, role);
    return found != roles.end() ? std::optional<std::size_t>(found - roles.begin()) : std::nullopt;
}

/// The result, or nothing if it is refused; the mistake is reported where it is made.
template <typename Work>
auto attempt(Work&& work) -> std::optional<decltype(work())>
{
    try {
        return work();
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

} // namespace

SizeHints StepPlanner::sizeHints()
{
    SizeHints hints;
    for (const Parameter& parameter : kernel_.parameters) {
        if (findBinding(step_.arguments, parameter.name) == nullptr)
            continue;
        const SizeRole role = sizeRoleOf(parameter);
        if (parameter.takesBuffer()) {
            if (const auto index =
                    attempt([&] { return bufferOf(parameter); }).value_or(std::nullopt))
                hints.bufferShapes.push_back(plan_.buffers[*index].contents.array->shape);
        } else if (role == SizeRole::Count || axisOf(role)) {
            const auto size = attempt([&] { return evaluateSize(specOf(parameter), scope_); });
            auto& hint = axisOf(role) ? hints.extent.at(*axisOf(role)) : hints.count;
            if (!hint && size > 0U)
                hint = size;
        }
    }
    return hints;
}

/// For each dimension, an expression for how far the ids go.
std::vector<std::string> StepPlanner::dataSizes()
{
    const NDRange& whole = range();
    std::vector<std::string> sizes;
    for (unsigned axis = 0; axis < whole.dimensions; ++axis) {
        const std::uint64_t offset = whole.offset.at(axis);
        if (whole.global.at(axis) == 0)
            sizes.emplace_back("1");
        else if (unpadded_ || offset > 0)
            sizes.push_back(std::to_string(unpadded_.value_or(whole.global).at(axis) + offset));
        else
            sizes.push_back(fmt::format("g{}", "xyz"[axis]));
    }
    return sizes;
}

std::uint64_t StepPlanner::reachedElements(const Parameter& parameter)
{
    if (!extents_) {
        protocol::StepFacts facts{kernel_.name, range(), inputs_.device.maxGroupSize};
        for (const Parameter& other : kernel_.parameters) {
            std::optional<std::uint64_t>& fact = facts.arguments.emplace_back(0);
            if (other.kind != Parameter::Kind::Value)
                continue;
            // Only a whole number tells how far the kernel reaches.
            if (other.type.kind == Type::Kind::Scalar && !isFloating(other.type.scalar) &&
                !attempt([&] { return argumentFor(other, fact); }))
                fact.reset();
        }
        const bool canRun = facts.range.items() > 0 &&
                            !checkRange(facts.range, inputs_.device.limits(launch_.options));
        extents_ = canRun ? inputs_.measureExtents(facts)
                          : std::vector<std::uint64_t>(facts.arguments.size());
    }
    const std::uint64_t bytes =
        extents_->at(static_cast<std::size_t>(&parameter - kernel_.parameters.data()));
    return (bytes + parameter.type.size - 1) / parameter.type.size;
}

std::string StepPlanner::guessBufferSpec(const Parameter& parameter)
{
    std::vector<std::string> sizes = dataSizes();
    for (const Parameter& other : kernel_.parameters) {
        const SizeRole role = sizeRoleOf(other);
        const std::size_t axis = role == SizeRole::Height ? 1 : 0;
        const bool tellsSize = sizes.size() == 1
                                   ? role == SizeRole::Count
                                   : role == SizeRole::Width || role == SizeRole::Height;
        // A size far below the work size counts something else.
        if (tellsSize && findBinding(step_.arguments, other.name) != nullptr &&
            2 * toDouble(lookUp(other.name)) > static_cast<double>(range().global.at(axis)))
            sizes[axis] = other.name;
    }
    if (parameter.imageDimensions > 0)
        sizes.resize(parameter.imageDimensions, "1");
    std::ranges::reverse(sizes);

    std::string shape = join(sizes, ", ");
    std::uint64_t count = std::max<std::uint64_t>(evaluateSize(join(sizes, " * "), scope_), 1);
    if (parameter.kind == Parameter::Kind::Image)
        return guessBuffer(parameter, shape, count);
    if (const auto larger = guessLargerCount(count, reachedElements(parameter))) {
        const bool addsChannels = sizes.size() > 1 && *larger % count == 0 && *larger / count <= 4;
        shape =
            addsChannels ? fmt::format("{}, {}", shape, *larger / count) : std::to_string(*larger);
        count = *larger;
    }
    if (parameter.kind == Parameter::Kind::Constant && count * parameter.type.size > 16384)
        shape = std::to_string(std::clamp<std::uint64_t>(reachedElements(parameter),
                                                         16384 / parameter.type.size + 1, count));
    return guessBuffer(parameter, shape, count);
}

std::string StepPlanner::guessLocalSpec(const Parameter& parameter)
{
    const NDRange& whole = range();
    const std::uint64_t reached = reachedElements(parameter);
    const auto locals =
        std::ranges::count(kernel_.parameters, Parameter::Kind::Local, &Parameter::kind);
    const std::uint64_t room =
        inputs_.device.localMemory / parameter.type.size / static_cast<std::uint64_t>(locals + 1);
    std::uint64_t items = std::min(whole.items(), inputs_.device.maxGroupSize);
    if (whole.local)
        items = checkedProduct({whole.local->begin(), whole.local->end()}).value_or(1);
    if (!whole.local || (reached > items && reached <= room))
        return fmt::format("local[{}]", std::min(std::max(items, reached), room));
    return whole.dimensions == 1
               ? "local[lx]"
               : (whole.dimensions == 2 ? "local[lx * ly]" : "local[lx * ly * lz]");
}

/// A size that the kernel is given, or else that of its result, which lies in the last groups.
std::optional<Size3> StepPlanner::paddedDataSize(const PlannedStep& planned)
{
    const NDRange& whole = planned.facts.range;
    Size3 size = unpadded_.value_or(whole.global);
    const auto offer = [&](std::size_t axis, std::uint64_t end) {
        const std::uint64_t count = end - std::min(end, whole.offset.at(axis));
        const std::uint64_t global = whole.global.at(axis);
        if (size.at(axis) == global && count < global &&
            (2 * count > global || (whole.local && count + whole.local->at(axis) > global)))
            size.at(axis) = count;
    };
    for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) {
        const SizeRole role = sizeRoleOf(kernel_.parameters[i]);

        for (std::size_t axis = 0; axis < whole.dimensions && planned.facts.arguments[i]; ++axis)
            if (axisOf(role) == axis || role == SizeRole::Count)
                offer(axis, *planned.facts.arguments[i]);
    }
    for (const auto& [name, index] : bound_) {
        const Array& array = *plan_.buffers[index].contents.array;
        if (kernel_.parameter(name)->seemsWritten && array.shape.size() == whole.dimensions)
            for (std::size_t axis = 0; axis < whole.dimensions; ++axis)
                offer(axis, array.shape[whole.dimensions - 1 - axis]);
    }
    return size != whole.global ? std::optional(size) : std::nullopt;
}

} // namespace clyde
