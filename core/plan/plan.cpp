#include "plan/plan.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

BufferAccess PlannedBuffer::neededAccess() const
{
    if (!contents.array->format)
        return access;
    if (mayBeRead == mayBeWritten)
        return BufferAccess::ReadWrite;
    return mayBeRead ? BufferAccess::ReadOnly : BufferAccess::WriteOnly;
}

std::optional<std::size_t> Plan::bufferNamed(std::string_view name) const
{
    const auto found = std::ranges::find(buffers, name, &PlannedBuffer::name);
    if (found == buffers.end())
        return std::nullopt;
    return found - buffers.begin();
}

bool Plan::runs(std::size_t step) const
{
    return steps[step].facts.range.items() > 0 && (frame == 0 || !steps[step].runsOnce);
}

std::size_t Plan::beforeSwaps(std::size_t buffer) const
{
    for (auto swap = swaps.rbegin(); swap != swaps.rend(); ++swap)
        if (const auto [first, second] = *swap; buffer == first || buffer == second)
            buffer = buffer == first ? second : first;
    return buffer;
}

std::optional<std::uint64_t> Plan::frameOfFindings() const
{
    return hasFrames ? std::optional(frame) : std::nullopt;
}

std::size_t usedBufferNamed(const std::string& name, const Plan& plan, const Report& report)
{
    const BufferReport* buffer = report.buffer(name);
    if (buffer == nullptr)
        throw Refusal(fmt::format("no step uses a buffer `{}`. {}", name,
                                  suggestName(name, mapped(report.buffers, &BufferReport::name))));
    return plan.bufferNamed(buffer->name).value_or(0);
}

} // namespace clyde
