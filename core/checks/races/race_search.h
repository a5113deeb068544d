#pragma once

#include "checks/races/race_findings.h"
#include "checks/races/shadow_layout.h"
#include "log/failure_log.h"
#include "run/launcher.h"
#include "run/run_options.h"

namespace clyde {

/// The host's side of the race check, whose design is in races_pass.cpp. The shadow is
/// one long row of words; if the device cannot hold it, the launch runs once for each window of it.
class RaceSearch {
public:
    /// `program` need not have the check, and then this only launches it.
    RaceSearch(Launcher& launcher, const BuiltProgram& program, Report& report);

    static bool takes(const Site& site) { return isShadowSite(site); }

    /// The launch's own run of a step, which holds the first window.
    WorkerClient::KernelResult runStep(std::size_t step);

    /// Runs the other windows, and then the second run if a race is suspected. Adds one finding
    /// for each pair of places. Returns the device's milliseconds.
    double finish(Builder& builder, protocol::Rewrite request, const RunOptions& options);

    /// Instead of all that, for a program that marks work-items. False if some may be missing.
    bool markItems(FailingItems& items, const RunOptions& options);

private:
    struct Shadowed {
        explicit Shadowed(const BuiltProgram& built);

        const BuiltProgram& built;
        ShadowTable shadow;
    };
    /// How far one program has got through one step's shadow.
    struct Sweep {
        std::uint64_t covered = 0;
        bool isDone = false;
        /// It leaves out the words from here on.
        std::uint64_t end = UINT64_MAX;
    };
    using Take = std::function<void(std::size_t step, const WorkerClient::KernelResult&)>;

    NDRange rangeOf(std::size_t step) const;
    ShadowTable withImageShapes(ShadowTable shadow, std::size_t step) const;
    ShadowLayout layoutOf(const ShadowTable& shadow, std::size_t step) const;
    WorkerClient::KernelResult runWindow(const Shadowed& program, std::size_t step, Sweep& sweep);
    void sweepAll(const Shadowed& program, std::vector<Sweep>& sweeps, const RunOptions& options,
                  const Take& take);
    void takeSuspicions(std::size_t step, const WorkerClient::KernelResult& result);
    bool hasOnlyAlikeSuspects(std::size_t step) const;
    void settleFromSample(std::size_t step, Sweep& sweep);
    std::string pinpoint(Builder& builder, const protocol::Rewrite& request,
                         const RunOptions& options);
    void addFindings(std::size_t step, const std::string& failure);

    Launcher& launcher_;
    Shadowed first_;
    Report& report_;
    std::uint64_t mostWords_ = 0;
    double extraMs_ = 0;
    // For each step.
    std::vector<Sweep> sweeps_;
    std::vector<std::optional<Size3>> localSizes_;
    std::vector<std::map<const Site*, SiteFailures>> suspicions_;
    std::vector<std::vector<RacePair>> pairs_;
    std::optional<BuiltProgram> secondBuilt_;
    std::optional<Shadowed> second_;
};

} // namespace clyde
