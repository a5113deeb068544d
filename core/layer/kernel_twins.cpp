#include "kernel_twins.h"

#include "checks/races/race_findings.h"
#include "connection.h"
#include "protocol/open_facts.h"
#include "protocol/stored_binary.h"

#include <utility>

namespace clyde::layer {
namespace {

constexpr unsigned freeAsks = 4;
constexpr unsigned mostLeanBuilds = 4;
constexpr std::size_t mostConditions = 256;
/// Below this, checks cost less than the launch does.
constexpr std::uint64_t itemsOfLargeLaunch = 1U << 14U;

ShadowTable shadowIn(const protocol::TwinOffer& offer)
{
    return offer.shadow.empty() ? ShadowTable()
                                : shadowOf({.ofPasses = {{Pass::Races, offer.shadow}}});
}

} // namespace

std::shared_ptr<KernelTwins> KernelTwins::of(const KnownKernel& kernel, cl_context context,
                                             cl_device_id device)
{
    auto place = TwinDevice::of(context, device);
    std::unique_lock lock(kernel.build->mutex);
    std::shared_ptr<KernelTwins>& kept = kernel.build->twins[{kernel.name, device}];
    if (!kept)
        kept = std::make_shared<KernelTwins>(place);
    std::shared_ptr<KernelTwins> twins = kept;
    lock.unlock();
    std::call_once(twins->isDescribed_, [&] { twins->describe(kernel); });
    return twins;
}

void KernelTwins::describe(const KnownKernel& kernel)
{
    protocol::DescribeKernel request{kernel.build->programOn(device->handle)->recorded, kernel.name,
                                     device->description, device->driverVersion};
    offer.problem = request.program.problem;
    try {
        while (offer.problem.empty() && !(offer = ask(request)).macrosToAsk.empty())
            request.macros.merge(device->probe(offer.macrosToAsk, offer.options));
    } catch (const std::exception& error) {
        offer.problem = error.what();
    }
    allowsUnevenGroups = device->description.limits(offer.options).allowsUnevenGroups;
}

const KernelTwins::Entry* KernelTwins::find(const protocol::StepFacts& facts,
                                            const protocol::TwinKind& kind) const
{
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
        return entry.kind == kind && protocol::covers(entry.condition, facts);
    });
    return found == entries_.rend() ? nullptr : &*found;
}

bool KernelTwins::mayAskForLean(const protocol::StepFacts& facts) const
{
    if (leanAsks_ < freeAsks)
        return true;
    const Clock::duration age = Clock::now() - start_;
    return facts.range.items() >= itemsOfLargeLaunch
               ? asking_ * 25 < age
               : (asking_ + std::chrono::milliseconds(20)) * 100 < age;
}

Program KernelTwins::build(const protocol::TwinOffer& twin) const
{
    const std::string path = layer().settings.binaryOfTwin(twin.id);
    const auto cached = [&] {
        const std::string binary = protocol::loadBinary(path);
        return binary.empty() ? nullptr : device->load(binary, offer.options);
    };
    if (Program program = cached())
        return program;
    if (const std::string problem = ask(protocol::PrepareBuild{offer.id, twin.id}).problem;
        !problem.empty())
        throw Refusal(problem);
    const std::shared_ptr<void> ending(nullptr,
                                       [&](void*) { tell(protocol::BuildEnded{twin.id}); });
    if (Program program = cached())
        return program;
    Program program = device->build(twin.source, offer.options);
    // Such a driver has a cache of its own, and would compile once more to give a binary.
    if (!device->description.driver.compilesAtFirstLaunch)
        protocol::storeBinary(path, device->binaryOf(program.get()));
    return program;
}

const KernelTwins::Entry&
KernelTwins::add(const protocol::StepFacts& facts, const protocol::TwinKind& kind,
                 const std::function<bool(const ShadowTable&)>& isWorthBuilding)
{
    static std::atomic<std::uint64_t> twinCount;
    const Clock::time_point before = Clock::now();
    auto twin = std::make_shared<Twin>(Twin{ask(protocol::AskTwin{offer.id, facts, kind})});
    if (kind.isLean && !kind.pinpoints && ++leanAsks_ > freeAsks)
        asking_ += Clock::now() - before;
    if (entries_.size() >= mostConditions)
        entries_.erase(entries_.begin());
    Entry& entry =
        entries_.emplace_back(Entry{kind, twin->offer.condition, nullptr, twin->offer.problem});
    const std::string& id = twin->offer.id;
    twin->shadow = shadowIn(twin->offer);
    if (failedBuilds_.contains(id))
        entry.problem = failedBuilds_[id];
    else if (built_.contains(id))
        entry.twin = built_[id];
    if (entry.twin || !entry.problem.empty() ||
        (!twin->offer.source.empty() && !isWorthBuilding(twin->shadow)))
        return entry;
    try {
        if (!twin->offer.source.empty()) {
            twin->program = build(twin->offer);
            twin->log.emplace(device, twin->offer.poolStart + failure_log::twinPoolWords);
            twin->offer.source = {};
            leanBuilds_ += kind.isLean && !twin->pinpoints() ? 1 : 0;
        }
        twin->number = ++twinCount;
        twin->mayHang = std::ranges::count(twin->offer.sites, protocol::SiteRoom::Use::Loop,
                                           &protocol::SiteRoom::use) > 0;
        tell(protocol::TwinInUse{offer.id, id});
        entry.twin = built_[id] = twin;
    } catch (const Refusal& refusal) {
        entry.problem = failedBuilds_[id] = refusal.what();
    }
    return entry;
}

std::set<unsigned> KernelTwins::worthNoting(const protocol::StepFacts& facts)
{
    if (!unproved_)
        unproved_ = ask(protocol::AskUnproved{offer.id, facts});
    const auto fits = [&](unsigned parameter) {
        return facts.arguments[parameter] <=
               std::min<std::uint64_t>(device->description.globalMemory / 8, 1U << 30U);
    };
    return std::ranges::all_of(*unproved_, fits) ? *unproved_ : std::set<unsigned>();
}

std::shared_ptr<Twin>
KernelTwins::choosePinpointing(const protocol::StepFacts& facts, protocol::TwinKind kind,
                               const std::function<bool(const ShadowTable&)>& fits)
{
    --launchesToPinpoint_;
    if (const std::lock_guard lock(suspectsMutex_); layer().settings.twins->findsRaces)
        kind.pinpoints = suspects_;
    else
        return nullptr;
    const Entry* entry = find(facts, kind);
    if (entry == nullptr)
        entry = &add(facts, kind, [&](const ShadowTable& shadow) {
            return !shadow.slots.empty() && fits(shadow);
        });
    return entry->twin && entry->twin->pinpoints() && fits(entry->twin->shadow) ? entry->twin
                                                                                : nullptr;
}

std::shared_ptr<Twin> KernelTwins::choose(const protocol::StepFacts& facts, bool hasForeignPointers,
                                          bool notesTouches,
                                          const std::function<bool(const ShadowTable&)>& fits)
{
    const std::lock_guard lock(mutex_);
    protocol::TwinKind kind{true, isShortOfRoom_, hasForeignPointers};
    if (notesTouches)
        kind.touched = worthNoting(facts);
    if (const unsigned part = partsStarted; std::exchange(part_, part) != part) {
        const std::lock_guard suspecting(suspectsMutex_);
        suspects_.clear();
        launchesToPinpoint_ = 1;
    }
    if (launchesToPinpoint_ > 0)
        if (auto twin = choosePinpointing(facts, kind, fits))
            return twin;
    if (!kind.touched.empty()) {
        kind.isLean = false;
        const Entry* entry = find(facts, kind);
        if (entry == nullptr)
            entry = &add(facts, kind, [](const ShadowTable&) { return true; });
        if (entry->twin)
            return entry->twin;
        kind = {true, isShortOfRoom_, hasForeignPointers};
    }
    const Entry* entry = find(facts, kind);
    if (entry == nullptr && mayAskForLean(facts))
        entry = &add(facts, kind, [&](const ShadowTable&) {
            return leanBuilds_ < (facts.range.items() >= itemsOfLargeLaunch ? mostLeanBuilds : 1);
        });
    // The open twin has more checks, and would fare no better than a lean one that has failed.
    if (entry == nullptr || (!entry->twin && entry->problem.empty())) {
        kind.isLean = false;
        entry = find(facts, kind);
        if (entry == nullptr)
            entry = &add(facts, kind, [](const ShadowTable&) { return true; });
    }
    if (!entry->twin)
        throw Refusal(entry->problem);
    return entry->twin;
}

bool KernelTwins::retreat()
{
    const std::lock_guard lock(mutex_);
    return !std::exchange(isShortOfRoom_, true);
}

void KernelTwins::suspect(unsigned object)
{
    const std::lock_guard lock(suspectsMutex_);
    if (suspects_.insert(object).second)
        launchesToPinpoint_ = 4;
}

} // namespace clyde::layer
