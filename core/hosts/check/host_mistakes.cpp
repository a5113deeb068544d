#include "hosts/check/host_mistakes.h"

#include "model/text.h"

#include <fmt/core.h>

namespace clyde {

using Standing = protocol::Mistake::Standing;

void HostMistakes::take(protocol::Mistake notice)
{
    Site& site = sites_[notice.site];
    if (notice.isLastCall)
        lastCall_ = notice.site;
    if (notice.finding.message.empty() && notice.standing == Standing::Certain) {
        if (site.finding)
            context_.findings.countAgain(*site.finding,
                                         notice.finding.count -
                                             std::exchange(site.count, notice.finding.count),
                                         notice.finding.countIsExact);
    } else if (notice.finding.message.empty()) {
        site.mistake.standing = notice.standing;
    } else if (site.mistake = std::move(notice); site.mistake.standing == Standing::Certain) {
        site.count = 1;
        site.finding = context_.findings.add(
            context_.reportOfHost(site.mistake.finding, site.mistake.stack, site.mistake.notes),
            {});
    }
}

void HostMistakes::take(const protocol::Leak& notice)
{
    const std::vector<HostFrame> frames = context_.stacks.framesOf(notice.stack);
    const HostFrame* users = usersFrameIn(frames);
    const std::string line =
        users != nullptr ? frameText(*users) : join(mapped(frames, frameText), " ");
    if (const auto [entry, isNew] = leaks_.try_emplace(notice.noun + line, notice); !isNew) {
        entry->second.count += notice.count;
        entry->second.bytes += notice.bytes;
    }
}

void HostMistakes::finish()
{
    for (const auto& [number, site] : sites_) {
        const protocol::Mistake& mistake = site.mistake;
        if (mistake.standing == Standing::Open ||
            (mistake.standing == Standing::Harmless && number == lastCall_))
            context_.keep({context_.reportOfHost(mistake.finding, mistake.stack, mistake.notes),
                           mistake.standing == Standing::Open, number == lastCall_});
    }
    for (const auto& [line, leak] : leaks_) {
        const std::string bytes = fmt::format(" ({}; {} bytes in all)", sizeInWords(leak.bytes),
                                              groupedDigits(leak.bytes));
        context_.findings.add(
            context_.reportOfHost({.kind = FindingKind::Leak,
                                   .message = fmt::format(
                                       "{} that this call made were never released{}",
                                       counted(leak.count, leak.noun), leak.bytes > 0 ? bytes : ""),
                                   .severity = Severity::Warning,
                                   .advice = fmt::format("Call `{}` for each when it is no longer "
                                                         "needed, or make one and use it again.",
                                                         leak.release),
                                   .count = leak.count},
                                  leak.stack, {}),
            {});
    }
}

void settleFailures(std::vector<UnsettledFailure> failures, const Capture& capture,
                    ProgramFindings& findings)
{
    for (UnsettledFailure& failure : failures) {
        const bool hasStoppedThere = failure.isLastCall && capture.exitStatus != 0;
        for (Finding& finding : failure.report.findings) {
            // The program has noticed, and the cause is only of help.
            if (hasStoppedThere && !capture.wasKilled)
                finding.severity = Severity::Warning;
            if (hasStoppedThere)
                finding.advice += fmt::format(" The program then ended with {}.", capture.ending);
        }
        if (failure.isOpen || hasStoppedThere)
            findings.add(std::move(failure.report), {});
    }
}

} // namespace clyde
