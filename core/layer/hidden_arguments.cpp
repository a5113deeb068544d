#include "hidden_arguments.h"

#include "connection.h"
#include "unset_marks.h"

namespace clyde::layer {
namespace {

using Hidden = protocol::HiddenArgument::Kind;

HiddenArguments::Value handleValue(cl_mem memory)
{
    return {reinterpret_cast<std::uintptr_t>(memory), sizeof(cl_mem)};
}

/// The program has first claim on the device's memory.
std::uint64_t mostShadowWords(const Device& device, const ShadowTable& shadow)
{
    const std::uint64_t room = std::min(device.largestAllocation / 2, device.globalMemory / 4);
    return std::min(room, shadow.slots.empty() ? UINT64_MAX : 512U << 20U) / 8;
}

ShadowLayout layoutOf(const ShadowTable& shadow, const LaunchFacts& facts)
{
    const auto argumentOf = [&](unsigned parameter) {
        ShadowLayout::Argument argument{facts.step.arguments[parameter].value_or(0)};
        if (facts.pointees[parameter].allocation != 0)
            argument.buffer = facts.firstWithMemoryOf(parameter);
        return argument;
    };
    return {shadow, facts.step.kernel, argumentOf, volume(facts.step.range.groups())};
}

} // namespace

bool HiddenArguments::fits(const ShadowTable& shadow, const KernelTwins& twins,
                           const LaunchFacts& facts)
{
    return layoutOf(shadow, facts).farWords <= mostShadowWords(twins.device->description, shadow);
}

HiddenArguments::Value HiddenArguments::keep(Memory memory)
{
    return handleValue(kept_.emplace_back(std::move(memory)).get());
}

HiddenArguments::Value HiddenArguments::clearedScratch(std::size_t size)
{
    TwinDevice& device = *twins_.device;
    Memory memory;
    if (call_.isInOrder) {
        scratchLock_ = std::unique_lock(device.scratchMutex);
        TwinDevice::Scratch& scratch = device.scratch[call_.queue];
        if (scratch.size < size)
            scratch = {device.allocate(size), size};
        memory = scratch.memory;
    } else {
        memory = device.allocate(size);
    }
    const cl_ulong zero = 0;
    cl_event cleared = nullptr;
    require(driver.clEnqueueFillBuffer(call_.queue, memory.get(), &zero, sizeof zero, 0, size, 0,
                                       nullptr, &cleared),
            "the race check's memory");
    call_.waits.add(own(cleared));
    return keep(memory);
}

HiddenArguments::Value HiddenArguments::shadowValueOf(const protocol::HiddenArgument& hidden)
{
    const ShadowTable& shadow = twin_.shadow;
    if (!layout_)
        layout_ = layoutOf(shadow, facts_);
    const std::uint64_t words =
        std::min(layout_->farWords, mostShadowWords(twins_.device->description, shadow));
    if (hidden.kind == Hidden::Results) {
        if (twin_.pinpoints())
            results.emplace(twins_.device, resultWordsOf(shadow, facts_.step.range));
        return handleValue(results ? results->memory() : nullptr);
    }
    if (hidden.kind == Hidden::Scratch) {
        if (words < layout_->farWords)
            leaveOut(facts_.step.kernel, "the device has no room for all of the shadow",
                     "races in part of the memory");
        if (facts_.hasOverlap)
            leaveOut(facts_.step.kernel, "they overlap in part", "races between two arguments");
        for (const auto& [index, buffer] : facts_.step.buffers)
            if (buffer.isInterior)
                leaveOut(facts_.step.kernel, "an argument points into the middle of its memory",
                         "races at negative indices");
        return words == 0 ? handleValue(nullptr) : clearedScratch((words + layout_->overhang) * 8);
    }
    const auto which = static_cast<ShadowArgument>(hidden.number);
    return {layout_->valueOf(which, hidden.object, 0, words), isLocalMemory(which) ? 0U : 8U};
}

HiddenArguments::Value HiddenArguments::valueOf(const protocol::HiddenArgument& hidden)
{
    const auto fact = [&] { return facts_.step.arguments[hidden.number].value_or(0); };
    const auto pointee = [&]() -> const auto& { return facts_.pointees[hidden.number]; };
    switch (hidden.kind) {
    case Hidden::Log:
        return handleValue(twin_.log->memory());
    case Hidden::Bell:
        return handleValue(twins_.device->bell());
    case Hidden::Stamp:
        return {std::uint64_t{stamp_} << failure_log::stampShift, 8};
    case Hidden::Zero:
        return {0, 8};
    case Hidden::SizeOf:
        return {fact(), 8};
    case Hidden::WholeSizeOf:
        return {pointee().offset + pointee().size, 8};
    case Hidden::OffsetOf:
        return {pointee().offset, 8};
    case Hidden::ObjectOf:
        return {hidden.object, 4};
    case Hidden::FlagsOf:
        return {fact(), 4};
    case Hidden::AccessOf:
        return {static_cast<std::uint64_t>(pointee().buffer.access), 4};
    case Hidden::MarksOf: {
        const auto [entry, isNew] = marks_.try_emplace(facts_.firstWithMemoryOf(hidden.number));
        if (isNew)
            entry->second = keep(marksOf(pointee().memory.get(), fact(), *twins_.device));
        return entry->second;
    }
    case Hidden::TouchesOf:
        return handleValue(touches.try_emplace(hidden.number, twins_.device, fact() / 32 + 1)
                               .first->second.memory());
    case Hidden::GroupMemory: {
        const std::uint64_t words = volume(facts_.step.range.groups()) * hidden.object;
        if (words > 1U << 26U)
            throw Refusal("its local memory leaves no room for the checks");
        return keep(twins_.device->allocate(words * 4, std::vector<cl_uint>(words).data()));
    }
    default:
        return shadowValueOf(hidden);
    }
}

void HiddenArguments::set(cl_kernel kernel, cl_uint first, std::vector<Value>& held)
{
    held.resize(twin_.offer.hiddenArguments.size() + 1);
    std::size_t next = 0;
    const auto pass = [&](const Value& value, bool isNew) {
        if (isNew || held[next] != value)
            require(driver.clSetKernelArg(kernel, static_cast<cl_uint>(first + next),
                                          value.size != 0 ? value.size : value.bits,
                                          value.size != 0 ? &value.bits : nullptr),
                    "an argument of the checks");
        held[next++] = value;
    };
    std::vector<std::uint64_t> numbers;
    for (const protocol::HiddenArgument& hidden : twin_.offer.hiddenArguments) {
        const Value value = valueOf(hidden);
        // New memory may have the handle of old.
        const bool isMadeAnew = hidden.kind == Hidden::MarksOf || hidden.kind == Hidden::Scratch ||
                                hidden.kind == Hidden::GroupMemory ||
                                hidden.kind == Hidden::TouchesOf || hidden.kind == Hidden::Results;
        const bool isNumber = value.size != 0 && !isMadeAnew && hidden.kind != Hidden::Log &&
                              hidden.kind != Hidden::Bell;
        if (twin_.offer.isPacked && isNumber)
            numbers.push_back(value.bits);
        else
            pass(value, isMadeAnew);
    }
    if (twin_.offer.isPacked)
        pass(keep(twins_.device->allocate(numbers.size() * 8, numbers.data())), true);
}

} // namespace clyde::layer
