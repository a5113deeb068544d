#pragma once

#include "hosts/check/check_request.h"
#include "hosts/check/source_origins.h"

#include <mutex>
#include <thread>

namespace clyde {

/// Gathers the findings of all launches and processes into one report, with one for each site. Any
/// thread may call it.
class ProgramFindings {
public:
    explicit ProgramFindings(const CheckRequest& request);

    /// Takes the findings and the unchecked places of a launch, which is the report's last step.
    /// `originals` are as in `Capture::origins`. Returns a number for the last finding that a check
    /// made, if there is one.
    std::optional<std::size_t> add(Report launch,
                                   const std::map<std::string, std::string>& originals);
    void countAgain(std::size_t number, std::uint64_t more, bool isExact);
    /// With no `part`, whole launches are left out.
    void leaveOut(const std::string& kernel, const std::string& reason,
                  const std::string& part = {});
    void notify(const std::string& text);

    /// The errors that this thread has added since its last call, once for each site.
    std::string takeRecentErrors();

    /// Its steps are the launches in which something was first found.
    Report report() const;
    bool hasLeftOut() const { return hasLeftOut_; }

private:
    enum class Fate { Shown, Silenced, Known };

    std::size_t add(Finding finding, Fate fate, const StepReport& step,
                    std::optional<unsigned>& stepNumber);
    void addUnchecked(const Note& note);
    void noteRecent(std::size_t number, Finding finding, const StepReport& step);

    const CheckRequest& request_;
    mutable std::mutex mutex_;
    SourceOrigins origins_;
    std::multiset<std::string> baseline_;
    /// Without its findings, which are in `findings_`.
    Report whole_;
    std::vector<std::pair<Finding, Fate>> findings_;
    std::set<Note> notesSeen_;
    bool hasLeftOut_ = false;
    /// Each process's notices have a thread of their own.
    std::map<std::thread::id, std::map<std::size_t, std::string>> recentErrors_;
};

/// Whether the two stand for one site.
bool isSameSite(const Finding& a, const Finding& b);

} // namespace clyde
