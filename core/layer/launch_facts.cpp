#include "launch_facts.h"

#include "unset_marks.h"

#include <fmt/core.h>

namespace clyde::layer {

LaunchFacts::LaunchFacts(const Signature& kernel, std::uint64_t maxGroupSize)
    : step{kernel.name, {}, maxGroupSize}, pointees(kernel.parameters.size()),
      changes(pointees.size()), kernel_(kernel), taken_(pointees.size()),
      formerPointees_(pointees.size())
{
    step.arguments.resize(kernel.parameters.size());
}

void LaunchFacts::takeMemory(unsigned index, const KnownArgument& argument)
{
    const std::string& name = kernel_.parameters[index].name;
    Pointee& pointee = pointees[index];
    Pointee& former = formerPointees_[index];
    std::swap(pointee, former);
    // Many programs swap two buffers at each launch.
    if (pointee.memory && pointee.memory->isLive && !argument.isSharedMemory &&
        pointee.handle == handleIn<cl_mem>(argument)) {
        hasNewMemory_ = hasNewMemory_ || !former.memory || pointee.buffer != former.buffer;
        hasSwappedMemory_ = true;
        step.arguments[index] = pointee.size;
        return;
    }
    pointee = {};
    hasNewMemory_ = true;
    if (argument.isSharedMemory) {
        const auto pointer = reinterpret_cast<std::uintptr_t>(handleIn<void*>(argument));
        const auto allocation = sharedAllocationAt(pointer);
        if (!allocation)
            throw Refusal(fmt::format(
                "its argument `{}` does not come from clSVMAlloc, so its size is not known", name));
        const std::uint64_t offset = pointer - allocation->start;
        pointee = {nullptr,
                   allocation->start,
                   offset,
                   allocation->size - offset,
                   {.access = allocation->access, .isInterior = offset > 0}};
    } else if (auto* handle = handleIn<cl_mem>(argument)) {
        const auto memory = knownMemory(handle);
        if (!memory)
            throw Refusal(fmt::format(
                "its argument `{}` had been released, or comes from a vendor's extension", name));
        const protocol::RecordedMemory& layout = memory->layout;
        pointee = {memory,
                   layout.whole,
                   layout.offset,
                   memory->extent(),
                   {.access = layout.access,
                    .channelOrder = layout.channelOrder,
                    .channelType = layout.channelType},
                   handle};
    }
    step.arguments[index] = pointee.size;
}

void LaunchFacts::take(unsigned index, const KnownArgument& argument)
{
    const Parameter& parameter = kernel_.parameters[index];
    std::optional<std::uint64_t>& fact = step.arguments[index];
    if (parameter.takesBuffer()) {
        takeMemory(index, argument);
    } else if (parameter.kind == Parameter::Kind::Local) {
        fact = argument.size;
    } else if (parameter.kind == Parameter::Kind::Sampler) {
        fact = flagsOfSampler(handleIn<cl_sampler>(argument)).value_or(0);
    } else if (parameter.kind == Parameter::Kind::Value) {
        if (argument.bytes.size() != parameter.type.size)
            throw Refusal(fmt::format("its argument `{}` has the wrong size", parameter.name));
        if (parameter.type.kind == Type::Kind::Scalar && !isFloating(parameter.type.scalar))
            fact = integerBitsAt(reinterpret_cast<const std::byte*>(argument.bytes.data()),
                                 parameter.type.scalar);
    }
}

void LaunchFacts::relateMemory()
{
    step.aliases.clear();
    hasOverlap = usesSharedMemory = false;
    for (unsigned second = 0; second < pointees.size(); ++second) {
        const Pointee& b = pointees[second];
        if (b.allocation == 0) {
            step.buffers.erase(second);
            continue;
        }
        usesSharedMemory = usesSharedMemory || !b.memory;
        protocol::BufferFacts& facts = step.buffers[second] = b.buffer;
        // Marks pass from twin to twin, so they all have the one without a name.
        facts.index = protocol::lastBufferMark + second;
        for (unsigned first = 0; first < second; ++first) {
            const Pointee& a = pointees[first];
            if (a.allocation != b.allocation || a.offset >= b.offset + b.size ||
                b.offset >= a.offset + a.size)
                continue;
            step.aliases.push_back({first, second});
            facts.index = step.buffers[first].index;
            hasOverlap = hasOverlap || a.offset != b.offset || a.size != b.size;
        }
    }
}

bool LaunchFacts::mayAlias() const
{
    for (std::size_t second = 0; second < pointees.size(); ++second)
        for (std::size_t first = 0; first < second && pointees[second].allocation != 0; ++first)
            if (pointees[first].allocation == pointees[second].allocation)
                return true;
    return !step.aliases.empty();
}

/// Many programs set all arguments before each launch. A handle may come to mean something else.
bool LaunchFacts::isAsTaken(unsigned index, const KnownArgument& argument) const
{
    const KnownArgument& taken = taken_[index];
    const auto& memory = pointees[index].memory;
    if (taken.version == 0 || (memory && !memory->isLive))
        return false;
    const Parameter::Kind kind = kernel_.parameters[index].kind;
    return taken.version == argument.version ||
           ((memory || kind == Parameter::Kind::Value || kind == Parameter::Kind::Local) &&
            taken.size == argument.size && taken.bytes == argument.bytes &&
            !argument.isSharedMemory);
}

void LaunchFacts::update(const KnownKernel& kernel, const NDRange& range, bool allowsUnevenGroups)
{
    for (unsigned i = 0; i < taken_.size(); ++i) {
        if (i >= kernel.arguments.size() || kernel.arguments[i].version == 0)
            throw Refusal(fmt::format("its argument `{}` was never set, or by a vendor's extension",
                                      kernel_.parameters[i].name));
        const KnownArgument& argument = kernel.arguments[i];
        if (isAsTaken(i, argument))
            continue;
        taken_[i].version = 0;
        take(i, argument);
        taken_[i] = argument;
        ++changes[i];
    }
    if (hasNewMemory_ || (hasSwappedMemory_ && mayAlias()))
        relateMemory();
    hasNewMemory_ = hasSwappedMemory_ = false;
    if (layer().settings.twins->followsUnsetMemory)
        for (auto& [index, buffer] : step.buffers)
            buffer.isUnset = pointees[index].memory && mayBeUnset(*pointees[index].memory);
    step.range = range;
    if (!range.local)
        step.range.local = kernel_.requiredLocal;
    step.mayBeUneven = allowsUnevenGroups && (!step.range.local || step.range.isUneven());
}

std::string LaunchFacts::argumentBytes(const KnownKernel& kernel) const
{
    std::string bytes;
    bytes.reserve(8 * taken_.size());
    for (unsigned i = 0; i < taken_.size(); ++i) {
        const std::uint64_t fact = step.arguments[i].value_or(0) +
                                   (pointees[i].buffer.isInterior ? pointees[i].offset : 0);
        if (kernel_.parameters[i].kind == Parameter::Kind::Value)
            bytes += kernel.arguments[i].bytes;
        else
            bytes.append(reinterpret_cast<const char*>(&fact), sizeof fact);
    }
    return bytes;
}

unsigned LaunchFacts::firstWithMemoryOf(unsigned parameter) const
{
    const Pointee& wanted = pointees[parameter];
    return static_cast<unsigned>(std::ranges::find_if(pointees,
                                                      [&](const Pointee& other) {
                                                          return other.allocation ==
                                                                     wanted.allocation &&
                                                                 other.offset == wanted.offset &&
                                                                 other.size == wanted.size;
                                                      }) -
                                 pointees.begin());
}

} // namespace clyde::layer
