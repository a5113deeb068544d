#include "model/ndrange.h"

#include "model/array.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

constexpr std::string_view axisNames = "xyz";

std::string joinSizes(const Size3& size, unsigned dimensions, std::string_view separator)
{
    std::vector<std::string> parts;
    for (unsigned axis = 0; axis < dimensions; ++axis)
        parts.push_back(std::to_string(size.at(axis)));
    return join(parts, separator);
}

std::uint64_t groupLimit(const KernelLimits& limits)
{
    return std::min(limits.deviceGroupSize, limits.kernelGroupSize.value_or(UINT64_MAX));
}

std::vector<std::uint64_t> divisorsUpTo(std::uint64_t number, std::uint64_t limit)
{
    std::vector<std::uint64_t> divisors;
    for (std::uint64_t candidate = 1; candidate <= std::min(number, limit); ++candidate)
        if (number % candidate == 0)
            divisors.push_back(candidate);
    return divisors;
}

NDRange paddedTo(NDRange range, const Size3& local)
{
    range.local = local;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const std::uint64_t size = local.at(axis);
        range.global.at(axis) = (range.global.at(axis) + size - 1) / size * size;
        if (size > 1)
            range.dimensions = std::max(range.dimensions, axis + 1);
    }
    return range;
}

/// The valid local size nearest to `local` from below.
NDRange shrunkToFit(NDRange range, Size3 local, const KernelLimits& limits)
{
    const auto shrink = [&](std::size_t axis, std::uint64_t most) {
        local.at(axis) =
            range.items() == 0 ? most : divisorsUpTo(range.global.at(axis), most).back();
    };
    for (std::size_t axis = 0; axis < 3; ++axis)
        shrink(axis, std::min(local.at(axis), limits.deviceItemSizes.at(axis)));
    while (volume(local) > groupLimit(limits)) {
        // Among equals the last axis shrinks, since neighbours along x share cache lines.
        const auto largest = std::max_element(local.rbegin(), local.rend());
        shrink(static_cast<std::size_t>(local.rend() - largest - 1), *largest - 1);
    }
    range.local = local;
    return range;
}

std::optional<RangeProblem> checkGlobal(const NDRange& range, const KernelLimits& limits)
{
    const std::uint64_t largestId = limits.addressBits < 64 ? UINT32_MAX : INT64_MAX;
    for (unsigned axis = 0; axis < range.dimensions; ++axis) {
        if (range.global.at(axis) == 0 && !limits.allowsEmptyRange)
            return RangeProblem{"The global size is 0, so nothing would run: use 1 or more"};
        if (range.global.at(axis) > largestId ||
            range.offset.at(axis) > largestId - range.global.at(axis))
            return RangeProblem{fmt::format("The global size and the offset pass the largest id of "
                                            "this device, {}: make them smaller",
                                            largestId)};
    }
    if (volume(range.global) > largestId)
        return RangeProblem{fmt::format("The global size {} has too many work-items to count: make "
                                        "it smaller",
                                        sizeText(range.global, range.dimensions))};
    return std::nullopt;
}

std::optional<RangeProblem> checkGroupSize(const NDRange& range, const Size3& local,
                                           const KernelLimits& limits)
{
    std::string cause;
    if (volume(local) > groupLimit(limits))
        cause = fmt::format("A work-group of {} is more than the {} work-items that {}",
                            joinSizes(local, range.dimensions, " x "), groupLimit(limits),
                            groupLimit(limits) < limits.deviceGroupSize
                                ? "this kernel can have on this device"
                                : "this device allows");
    for (unsigned axis = 0; axis < 3 && cause.empty(); ++axis)
        if (local.at(axis) > limits.deviceItemSizes.at(axis))
            cause = fmt::format("The local size {} in {} is more than the {} that this device "
                                "allows there",
                                local.at(axis), axisNames[axis], limits.deviceItemSizes.at(axis));
    if (cause.empty())
        return std::nullopt;
    if (limits.requiredLocal)
        return RangeProblem{cause + ": change the kernel's reqd_work_group_size"};
    const NDRange fix = shrunkToFit(range, local, limits);
    return RangeProblem{
        fmt::format("{}: use {}", cause, sizeText(fix.local.value_or(local), range.dimensions)),
        {fix}};
}

std::optional<RangeProblem> checkDivision(const NDRange& range, const Size3& local,
                                          const KernelLimits& limits)
{
    const NDRange padded = paddedTo(range, local);
    if (padded.global == range.global || limits.allowsUnevenGroups)
        return std::nullopt;

    std::vector<std::string> sentences;
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (padded.global.at(axis) == range.global.at(axis))
            continue;
        const std::uint64_t room = groupLimit(limits) / (volume(local) / local.at(axis));
        std::vector<std::string> choices;
        for (const std::uint64_t divisor :
             divisorsUpTo(range.global.at(axis), std::min(room, limits.deviceItemSizes.at(axis))))
            choices.push_back(std::to_string(divisor));
        sentences.push_back(fmt::format(
            "{}{} does not divide {}: {} pad global to {}",
            padded.dimensions > 1 ? fmt::format("In {}, ", axisNames[axis]) : "", local.at(axis),
            range.global.at(axis),
            limits.requiredLocal ? "the kernel requires that local size, so"
                                 : fmt::format("use {}, or", listInWords(choices, "or")),
            padded.global.at(axis)));
    }
    RangeProblem problem{join(sentences, ". ")};
    if (!limits.requiredLocal)
        problem.fixes.push_back(shrunkToFit(range, local, limits));
    problem.fixes.push_back(padded);
    return problem;
}

} // namespace

std::string idText(const Size3& id, unsigned dimensions)
{
    const std::string text = joinSizes(id, dimensions, ", ");
    return dimensions > 1 ? "(" + text + ")" : text;
}

std::string sizeText(const Size3& size, unsigned dimensions)
{
    return joinSizes(size, dimensions, ",");
}

std::optional<RangeProblem> checkRange(const NDRange& range, const KernelLimits& limits)
{
    if (auto problem = checkGlobal(range, limits))
        return problem;
    if (!range.local)
        return std::nullopt;
    const Size3 local = *range.local;
    if (volume(local) == 0) {
        NDRange automatic = range;
        automatic.local.reset();
        return RangeProblem{"The local size is 0: use 1 or more, or leave it to the driver",
                            {automatic}};
    }
    if (limits.requiredLocal && local != *limits.requiredLocal) {
        const NDRange fix = paddedTo(range, *limits.requiredLocal);
        return RangeProblem{
            fmt::format("The kernel's reqd_work_group_size is {0}, but the local size is {1}: use "
                        "{0}, or leave the local size out",
                        sizeText(*limits.requiredLocal, fix.dimensions),
                        sizeText(local, range.dimensions)),
            {fix}};
    }
    if (auto problem = checkGroupSize(range, local, limits))
        return problem;
    return checkDivision(range, local, limits);
}

std::string fixText(const NDRange& range, const NDRange& fix)
{
    if (!fix.local)
        return "Use automatic local size";
    const std::string global = sizeText(fix.global, fix.dimensions);
    const std::string local = sizeText(*fix.local, fix.dimensions);
    if (fix.local == range.local)
        return "Pad global to " + global;
    return fix.global == range.global ? "Use local " + local
                                      : fmt::format("Use local {}, global {}", local, global);
}

Size3 NDRange::groups() const
{
    Size3 counts = global;
    for (std::size_t axis = 0; local && axis < 3; ++axis)
        counts.at(axis) =
            std::max<std::uint64_t>((global.at(axis) + local->at(axis) - 1) / local->at(axis), 1);
    return counts;
}

bool NDRange::isUneven() const
{
    return local && volume(*local) > 0 && paddedTo(*this, *local).global != global;
}

std::uint64_t volume(const Size3& size)
{
    return checkedProduct({size.begin(), size.end()}).value_or(UINT64_MAX);
}

std::vector<Size3> validLocalSizes(const NDRange& range, const KernelLimits& limits)
{
    if (limits.requiredLocal)
        return {*limits.requiredLocal};
    const auto along = [&](std::size_t axis, std::uint64_t taken) {
        return divisorsUpTo(range.global.at(axis),
                            std::min(limits.deviceItemSizes.at(axis), groupLimit(limits) / taken));
    };
    std::vector<Size3> sizes;
    for (const std::uint64_t z : along(2, 1))
        for (const std::uint64_t y : along(1, z))
            for (const std::uint64_t x : along(0, y * z))
                sizes.push_back({x, y, z});
    std::ranges::stable_sort(sizes, {}, volume);
    return sizes;
}

} // namespace clyde
