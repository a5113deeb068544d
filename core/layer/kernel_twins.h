#pragma once

#include "checks/races/shadow_layout.h"
#include "known_programs.h"
#include "protocol/twin_messages.h"
#include "twin_device.h"

namespace clyde::layer {

/// A checked kernel, built in the program's context.
struct Twin {
    protocol::TwinOffer offer;
    ShadowTable shadow;
    /// Null if the program's own kernel will do. Then it has no log either.
    Program program;
    std::optional<DeviceWords> log;
    /// Tells it apart from the others of this process.
    std::uint64_t number = 0;
    /// It has a loop that does not plainly end.
    bool mayHang = false;
    /// Belongs to log_reading.cpp: the count of each site whose failure has been told.
    std::map<unsigned, std::uint32_t> told;

    bool pinpoints() const { return !shadow.slots.empty(); }
};

/// The twins of one kernel on one device, each with the condition under which it is right.
///
/// A lean twin leaves out the checks that are proved under its condition. The first launch gets
/// one. A later launch outside that condition may get another condition for the same twin, which
/// takes no build; or else it gets the open twin, which serves any sizes and scalars. Asking may
/// take only a small share of the program's time, and only large launches are worth a second lean
/// twin.
class KernelTwins {
public:
    /// The same one for all kernel objects of that name in the build.
    static std::shared_ptr<KernelTwins> of(const KnownKernel& kernel, cl_context context,
                                           cl_device_id device);
    explicit KernelTwins(std::shared_ptr<TwinDevice> device) : device(std::move(device)) {}

    /// Refuses, with the reason, if there can be none. `fits` says whether the launch has room for
    /// a shadow that pinpoints races.
    std::shared_ptr<Twin> choose(const protocol::StepFacts& facts, bool hasForeignPointers,
                                 bool notesTouches,
                                 const std::function<bool(const ShadowTable&)>& fits);
    /// From now on the twins take as little room as they can. False if they do already.
    bool retreat();
    /// Makes the next few launches name both sides of the races in this object.
    void suspect(unsigned object);

    /// Makes the next launch of every kernel name both sides of its races, as its first has.
    static void startPart() { ++partsStarted; }

    const std::shared_ptr<TwinDevice> device;
    protocol::KernelOffer offer;
    bool allowsUnevenGroups = false;

private:
    using Clock = std::chrono::steady_clock;

    struct Entry {
        protocol::TwinKind kind;
        protocol::StepFacts condition;
        /// Null if it was not worth a build, or there is a problem.
        std::shared_ptr<Twin> twin;
        std::string problem;
    };

    void describe(const KnownKernel& kernel);
    const Entry* find(const protocol::StepFacts& facts, const protocol::TwinKind& kind) const;
    bool mayAskForLean(const protocol::StepFacts& facts) const;
    const Entry& add(const protocol::StepFacts& facts, const protocol::TwinKind& kind,
                     const std::function<bool(const ShadowTable&)>& isWorthBuilding);
    Program build(const protocol::TwinOffer& twin) const;
    std::set<unsigned> worthNoting(const protocol::StepFacts& facts);
    std::shared_ptr<Twin> choosePinpointing(const protocol::StepFacts& facts,
                                            protocol::TwinKind kind,
                                            const std::function<bool(const ShadowTable&)>& fits);

    std::once_flag isDescribed_;
    /// Guards all below but the suspects. Held during a build.
    std::mutex mutex_;
    std::vector<Entry> entries_;
    std::map<std::string, std::shared_ptr<Twin>> built_;
    std::map<std::string, std::string> failedBuilds_;
    /// The parameters whose footprints cannot be proved, once that has been asked.
    std::optional<std::set<unsigned>> unproved_;
    bool isShortOfRoom_ = false;
    static inline std::atomic<unsigned> partsStarted = 0;
    unsigned part_ = 0;
    unsigned leanAsks_ = 0;
    unsigned leanBuilds_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::duration asking_{};

    std::mutex suspectsMutex_;
    std::set<unsigned> suspects_;
    /// The first launch may be the only one, so it pinpoints all objects.
    std::atomic<int> launchesToPinpoint_ = 1;
};

} // namespace clyde::layer
