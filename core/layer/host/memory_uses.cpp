#include "host/memory_uses.h"

#include "connection.h"

#include <bit>

namespace clyde::layer {
namespace {

constexpr std::size_t mostRecent = 1024;
/// In case a second queue is made. So few stay in the processor's cache.
constexpr std::size_t mostRecentOfOnlyQueue = 16;
constexpr std::uint64_t mostUsesOfKernel = 4096;
constexpr std::size_t mostPairs = 1U << 16U;

/// Names a memory in a finding.
struct Origin {
    std::string_view noun;
    HostStack made;
};

struct Suspect {
    MemoryUse earlier;
    MemoryUse later;
    Origin origin;
};

struct Told {
    std::set<std::uint64_t> uses;
    std::set<std::pair<std::uint64_t, std::uint64_t>> pairs;
    std::vector<Suspect> gated;
    std::map<HostStack, protocol::CallStack> origins;
};

Told& told()
{
    static auto* const all = new Told;
    return *all;
}

void giveUp(const std::string& kernel, const std::string& reason)
{
    leaveOut(kernel, reason, "the order of some commands");
}

/// The same for uses that would give the same finding.
std::uint64_t idOf(const MemoryUse& use)
{
    const Issued& command = *use.command;
    std::uint64_t id = 0;
    const auto mix = [&](auto... values) {
        ((id = std::rotl((id ^ static_cast<std::uint64_t>(values)) * 0x9E37'79B9'7F4A'7C15U, 29)),
         ...);
    };
    const auto address = [](const void* pointer) { return std::bit_cast<std::uintptr_t>(pointer); };
    mix(address(command.stack.returnAddresses), address(command.stack.script),
        address(command.kernel), command.touches, use.parameter, use.isWrite);
    mix(use.box.first, use.box.run);
    for (const Box::Step& step : use.box.steps)
        mix(step.stride, step.count);
    for (std::size_t axis = 0; axis < 3; ++axis)
        mix(command.range.global.at(axis), command.range.offset.at(axis),
            command.range.local.value_or(Size3()).at(axis));
    for (std::size_t i = 0; i < command.facts.size(); ++i)
        if (const auto& all = command.kernel->signature.parameters;
            i >= all.size() || all[i].kind != Parameter::Kind::Value ||
            !isFloating(all[i].type.scalar))
            mix(command.facts[i]);
    return id;
}

/// False if too many have been told.
bool introduce(const MemoryUse& use, std::uint64_t id, protocol::Unordered& notice)
{
    if (told().uses.contains(id))
        return true;
    const Issued& command = *use.command;
    KernelSource* kernel = command.kernel;
    if (kernel != nullptr ? ++kernel->usesTold > mostUsesOfKernel
                          : told().uses.size() > mostPairs) {
        giveUp(kernel != nullptr ? kernel->name : "",
               "too many different commands share memory with no order between them");
        return false;
    }
    told().uses.insert(id);
    notice.uses.push_back({id, command.name, describe(command.stack), {use.box, use.isWrite}});
    if (kernel == nullptr)
        return true;
    protocol::MemoryUse& launch = notice.uses.back();
    launch.name = kernel->name;
    launch.launch = command.launch;
    launch.kernel = kernel->id;
    launch.facts = stepOf(command);
    launch.parameter = use.parameter;
    launch.touches = command.touches;
    if (command.touches == 0 && ++kernel->suspicions <= 8)
        kernel->launchesToNote = 4;
    return true;
}

void tellPairs(const MemoryUse& later, std::span<const MemoryUse* const> earlier,
               const Origin& origin)
{
    protocol::Unordered notice{.later = idOf(later)};
    if (!introduce(later, notice.later, notice))
        return;
    for (const MemoryUse* use : earlier) {
        const std::uint64_t id = idOf(*use);
        const std::pair pair(id, notice.later);
        if (told().pairs.contains(pair) || !introduce(*use, id, notice))
            continue;
        notice.earlier.push_back(id);
        // A pair that is not kept is only told again.
        if (told().pairs.size() < mostPairs)
            told().pairs.insert(pair);
    }
    if (notice.uses.empty() && notice.earlier.empty())
        return;
    notice.noun = origin.noun;
    const auto [made, isNew] = told().origins.try_emplace(origin.made);
    notice.made = isNew ? made->second = describe(origin.made) : made->second;
    tell(notice);
}

bool isRepeatOf(const MemoryUse& a, const MemoryUse& b)
{
    const Issued& first = *a.command;
    const Issued& second = *b.command;
    return first.range == second.range && first.stack == second.stack &&
           first.kernel == second.kernel && first.facts == second.facts && a.box == b.box &&
           a.parameter == b.parameter && first.touches == second.touches;
}

} // namespace

protocol::StepFacts stepOf(const Issued& launch)
{
    const Signature& kernel = launch.kernel->signature;
    protocol::StepFacts step{launch.kernel->name, launch.range};
    if (!step.range.local)
        step.range.local = kernel.requiredLocal;
    for (unsigned i = 0; i < std::min(kernel.parameters.size(), launch.facts.size()); ++i) {
        step.arguments.emplace_back(launch.facts[i]);
        if (kernel.parameters[i].takesBuffer() && launch.facts[i] != 0)
            step.buffers[i] = {};
    }
    return step;
}

void MemoryUses::add(MemoryUse use, const HostObject* memory)
{
    const Place& place = use.command->place;
    std::vector<const MemoryUse*> suspects;
    const auto origin = [&] {
        return memory != nullptr ? Origin{memory->noun(), memory->made} : Origin{"host memory"};
    };
    Recent* own = nullptr;
    for (Recent& recent : recent_) {
        if (recent.queue == place.stamp.queue && recent.areWrites == use.isWrite)
            own = &recent;
        if (recent.queue == place.stamp.queue && recent.queue->isInOrder &&
            !hasEverHadConcurrency && memory != nullptr)
            continue;
        while (!recent.uses.empty() && recent.uses.front().command->place.stamp.hasEnded())
            recent.uses.pop_front();
        if (!recent.areWrites && !use.isWrite)
            continue;
        auto other = recent.uses.rbegin();
        for (; other != recent.uses.rend(); ++other) {
            const Place& others = other->command->place;
            if (place.follows({recent.queue, 0, others.stamp.number}))
                break;
            if (place.follows(others.stamp) || !overlapOf(use.box, other->box).isPossible())
                continue;
            if (!place.isGated() && !others.isGated())
                suspects.push_back(&*other);
            else if (told().gated.size() < mostPairs)
                told().gated.push_back({*other, use, origin()});
        }
        if (other == recent.uses.rend() && !place.follows(recent.dropped))
            giveUp("", "too many were open at once on one memory");
    }
    if (!suspects.empty())
        tellPairs(use, suspects, origin());

    if (own == nullptr) {
        std::erase_if(recent_, [](const Recent& recent) { return recent.uses.empty(); });
        own = &recent_.emplace_back(Recent{place.stamp.queue, use.isWrite});
    }
    if (!own->uses.empty() && isRepeatOf(own->uses.back(), use) &&
        place.follows(own->uses.back().command->place.stamp))
        own->uses.pop_back();
    own->uses.push_back(std::move(use));
    while (own->uses.size() >
           (hasEverHadConcurrency || memory == nullptr ? mostRecent : mostRecentOfOnlyQueue)) {
        own->dropped = own->uses.front().command->place.stamp;
        own->uses.pop_front();
    }
}

bool MemoryUses::mayBeWriting(const Box& box) const
{
    const auto isIn = [&](const MemoryUse& use) {
        return !use.command->place.stamp.hasEnded() && overlapOf(use.box, box).isPossible();
    };
    return std::ranges::any_of(recent_, [&](const Recent& recent) {
        return recent.areWrites && std::ranges::any_of(recent.uses, isIn);
    });
}

void MemoryUses::forget(const Box& box)
{
    for (Recent& recent : recent_)
        std::erase_if(recent.uses,
                      [&](const MemoryUse& use) { return overlapOf(use.box, box).isPossible(); });
}

MemoryUses& usesOfHostMemory()
{
    static auto* const uses = new MemoryUses;
    return *uses;
}

void setGate(Gate& gate)
{
    gate.isSet = true;
    const auto isPutAfter = [&](const MemoryUse& use, const MemoryUse& other) {
        const auto& gates = use.command->place.gates;
        return std::ranges::any_of(gates, [&](const auto& each) { return each.get() == &gate; }) &&
               other.command->place.stamp.hasEnded();
    };
    std::erase_if(told().gated, [&](const Suspect& suspect) {
        if (isPutAfter(suspect.earlier, suspect.later) ||
            isPutAfter(suspect.later, suspect.earlier))
            return true;
        if (suspect.earlier.command->place.isGated() || suspect.later.command->place.isGated())
            return false;
        tellPairs(suspect.later, std::array{&suspect.earlier}, suspect.origin);
        return true;
    });
}

} // namespace clyde::layer
