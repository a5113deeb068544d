#include "hosts/check/program_findings.h"

#include "decode/fingerprint.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {

bool isSameSite(const Finding& a, const Finding& b)
{
    // One line of the host's may be in a helper that all its calls go through.
    const auto calls = [](const Finding& finding) {
        std::vector<std::string> all = mapped(finding.launch->stack, frameText);
        for (unsigned i = 0; i < finding.otherAccesses; ++i)
            std::ranges::move(mapped(finding.launch->relatedStacks.at(i), frameText),
                              std::back_inserter(all));
        all.push_back(finding.kind == FindingKind::Api ? finding.advice : "");
        return all;
    };
    if (a.kind == b.kind && traitsOf(a.kind).isOfHost && calls(a) != calls(b))
        return false;
    return a.kind == b.kind && a.where == b.where && a.buffer == b.buffer &&
           a.severity == b.severity && (a.where.line != 0 || a.message == b.message);
}

ProgramFindings::ProgramFindings(const CheckRequest& request)
    : request_(request), origins_(request.capture.command, request.sourceRoots)
{
    for (const BaselineEntry& entry : request.baseline)
        baseline_.insert(entry.fingerprint);
}

std::size_t ProgramFindings::add(Finding finding, Fate fate, const StepReport& step,
                                 std::optional<unsigned>& stepNumber)
{
    const bool hasStep = finding.launch && !traitsOf(finding.kind).isOfHost;
    if (!traitsOf(finding.kind).isOfHost)
        origins_.relocate(finding, whole_.program.sources);
    const auto known = std::ranges::find_if(findings_, [&](const auto& other) {
        return isSameSite(other.first, finding) && (!stepNumber || other.first.step != stepNumber);
    });
    if (known != findings_.end()) {
        if (!traitsOf(finding.kind).comesBeforeLaunch) {
            known->first.count += finding.count;
            known->first.countIsExact = known->first.countIsExact && finding.countIsExact;
        }
        const auto number = static_cast<std::size_t>(known - findings_.begin());
        noteRecent(number, std::move(finding), step);
        return number;
    }
    if (!stepNumber && hasStep) {
        stepNumber = static_cast<unsigned>(whole_.steps.size());
        whole_.steps.push_back(step);
    }
    finding.step = hasStep ? stepNumber : std::nullopt;
    if (const auto entry = baseline_.find(fingerprintOf(finding, whole_));
        entry != baseline_.end() && fate == Fate::Shown && traitsOf(finding.kind).canBeSilenced) {
        baseline_.erase(entry);
        fate = Fate::Known;
    }
    if (fate == Fate::Shown && request_.onFinding)
        request_.onFinding(whole_, finding);
    findings_.emplace_back(finding, fate);
    noteRecent(findings_.size() - 1, std::move(finding), step);
    return findings_.size() - 1;
}

void ProgramFindings::noteRecent(std::size_t number, Finding finding, const StepReport& step)
{
    auto& recent = recentErrors_[std::this_thread::get_id()];
    if (findings_[number].second != Fate::Shown || finding.severity != Severity::Error ||
        !request_.textOf || recent.contains(number))
        return;
    Report report;
    report.steps = {step};
    if (const auto source = whole_.program.sources.find(finding.where.file);
        source != whole_.program.sources.end())
        report.program.sources.insert(*source);
    finding.step = findings_[number].first.step ? std::optional(0U) : std::nullopt;
    recent[number] = request_.textOf(report, finding);
}

std::string ProgramFindings::takeRecentErrors()
{
    const std::lock_guard lock(mutex_);
    std::string text;
    for (const auto& [number, error] : std::exchange(recentErrors_[std::this_thread::get_id()], {}))
        text += error;
    return text;
}

std::optional<std::size_t> ProgramFindings::add(Report launch,
                                                const std::map<std::string, std::string>& originals)
{
    const std::lock_guard lock(mutex_);
    origins_.addKnown(originals);
    whole_.program.sources.merge(launch.program.sources);
    whole_.checking.checks.merge(launch.checking.checks);
    whole_.device = whole_.device ? whole_.device : launch.device;
    if (launch.timings) {
        whole_.timings = whole_.timings.value_or(Timings());
        for (const auto part :
             {&Timings::buildMs, &Timings::uploadMs, &Timings::kernelMs, &Timings::downloadMs})
            *whole_.timings.*part += *launch.timings.*part;
    }
    std::optional<unsigned> stepNumber;
    std::optional<std::size_t> last;
    const StepReport step = launch.steps.empty() ? StepReport() : launch.steps.back();
    for (const auto& [findings, fate] : {std::pair(&launch.findings, Fate::Shown),
                                         std::pair(&launch.excused.silenced, Fate::Silenced)}) {
        for (const Finding& finding : *findings) {
            const std::size_t number = add(finding, fate, step, stepNumber);
            last = traitsOf(finding.kind).comesBeforeLaunch ? last : number;
        }
    }
    for (const Note& note : launch.checking.unchecked)
        addUnchecked(note);
    return last;
}

void ProgramFindings::addUnchecked(const Note& note)
{
    if (notesSeen_.insert(note).second)
        whole_.checking.unchecked.push_back(note);
}

void ProgramFindings::countAgain(std::size_t number, std::uint64_t more, bool isExact)
{
    const std::lock_guard lock(mutex_);
    Finding& finding = findings_.at(number).first;
    finding.count += more;
    finding.countIsExact = finding.countIsExact && isExact;
}

void ProgramFindings::leaveOut(const std::string& kernel, const std::string& reason,
                               const std::string& part)
{
    const std::lock_guard lock(mutex_);
    hasLeftOut_ = hasLeftOut_ || part.empty();
    const std::string name = kernel.empty() ? "" : "`" + kernel + "`";
    addUnchecked({{},
                  fmt::format("{}{}{}, because {}", part,
                              part.empty() || name.empty() ? "" : " in ", name, reason)});
}

void ProgramFindings::notify(const std::string& text)
{
    const std::lock_guard lock(mutex_);
    if (request_.onNotice)
        request_.onNotice(text);
}

Report ProgramFindings::report() const
{
    const std::lock_guard lock(mutex_);
    Report report = whole_;
    for (const auto& [finding, fate] : findings_)
        (fate == Fate::Shown      ? report.findings
         : fate == Fate::Silenced ? report.excused.silenced
                                  : report.excused.known)
            .push_back(finding);
    // Not as they come, since that would make the program wait for a search of the disk.
    SourceOrigins origins = origins_;
    std::vector<Note> notes;
    for (Note& note : report.checking.unchecked) {
        origins.relocate(note.where, report.program.sources);
        if (std::ranges::find(notes, note) == notes.end())
            notes.push_back(note);
    }
    report.checking.unchecked = std::move(notes);
    return report;
}

} // namespace clyde
