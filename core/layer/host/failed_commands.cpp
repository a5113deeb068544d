#include "host/failed_commands.h"

#include <fmt/core.h>

namespace clyde::layer {
namespace {

struct FailedCommand {
    std::shared_ptr<Failure> failure;
    Command::Kind kind = Command::Kind::Other;
    /// What it was to write, and for a read its source too. They are only compared.
    std::vector<Touching> parts;
    const HostKernel* kernel = nullptr;
    std::string name;
    std::vector<std::uint64_t> facts;
};

enum class Verdict { Open, Mended, Ignored };

std::atomic<bool> hasAny;

std::vector<FailedCommand>& failedCommands()
{
    static auto* const commands = new std::vector<FailedCommand>;
    return *commands;
}

std::vector<std::uint64_t> factsOf(const HostKernel& kernel)
{
    std::vector<std::uint64_t> facts;
    facts.reserve(kernel.arguments.size());
    for (const HostArgument& argument : kernel.arguments)
        facts.push_back(argument.fact);
    return facts;
}

/// As a search for the best local size ends.
bool hasRunWithOtherGroups(const CheckedCommand& checked)
{
    const std::lock_guard lock(hostMutex);
    const Issued* last = checked.kernel != nullptr ? checked.kernel->lastLaunch.get() : nullptr;
    if (last == nullptr || last->facts != factsOf(*checked.kernel))
        return false;
    const NDRange& before = last->range;
    const NDRange now = checked.command.launch->range();
    if (!before.local || !now.local || now.local == before.local || volume(*now.local) == 0)
        return false;
    // The same work, perhaps padded anew; or as many groups.
    for (std::size_t axis = 0; axis < 3 && now.groups() != before.groups(); ++axis)
        if (std::max(now.global.at(axis), before.global.at(axis)) -
                std::min(now.global.at(axis), before.global.at(axis)) >=
            now.local->at(axis))
            return false;
    return true;
}

Verdict verdictOn(FailedCommand& failed, const CheckedCommand& checked)
{
    const bool isOverLimit = failed.failure->fault().isOverLimit;
    if (checked.kernel != nullptr && checked.kernel->source().name == failed.name) {
        if (isOverLimit || checked.kernel != failed.kernel ||
            factsOf(*checked.kernel) == failed.facts)
            return Verdict::Mended;
        // This may be another try, or the next batch.
        failed.failure->weaken();
        return Verdict::Open;
    }
    if (failed.parts.empty() || failed.kind == Command::Kind::Unmap)
        return failed.kind == checked.command.kind ? Verdict::Mended : Verdict::Open;
    Verdict verdict = Verdict::Open;
    checked.forEachTouching([&](const Touching& now) {
        for (const Touching& part : failed.parts) {
            if (part.memory != now.root() || verdict == Verdict::Mended ||
                (part.box.first != now.box.first && !overlapOf(part.box, now.box).isPossible()))
                continue;
            const bool fetches = checked.command.kind == Command::Kind::Read ||
                                 checked.command.kind == Command::Kind::Map ||
                                 checked.command.kind == Command::Kind::Copy;
            if (!part.isWritten || part.memory == nullptr)
                verdict = (part.isWritten ? now.isWritten : fetches && now.isRead) ? Verdict::Mended
                                                                                   : verdict;
            else
                verdict = now.isWritten && (!now.isRead || isOverLimit) ? Verdict::Mended
                                                                        : Verdict::Ignored;
        }
    });
    return verdict;
}

} // namespace

void noteFailedCommand(CheckedCommand& checked, int status, Fault fault)
{
    const bool isSearch = hasRunWithOtherGroups(checked);
    FailedCommand failed{
        std::make_shared<Failure>(checked.call, status, std::move(fault), !isSearch),
        checked.command.kind};
    if (checked.command.event != nullptr)
        noteFailedCreation(ObjectKind::Event, failed.failure);
    if (isSearch)
        return;
    checked.forEachTouching([&](Touching touching) {
        touching.memory = touching.root();
        if (touching.isWritten || failed.kind == Command::Kind::Read ||
            failed.kind == Command::Kind::Map)
            failed.parts.push_back(touching);
    });
    if (checked.kernel != nullptr) {
        failed.kernel = checked.kernel;
        failed.name = checked.kernel->source().name;
        failed.facts = factsOf(*checked.kernel);
    }
    const std::lock_guard lock(hostMutex);
    if (failedCommands().size() >= 1024)
        failedCommands().pop_back();
    failedCommands().push_back(std::move(failed));
    hasAny = true;
}

void settleFailedCommands(CheckedCommand& checked)
{
    noteSuccess();
    if (!hasAny.load(std::memory_order_relaxed))
        return;
    const std::lock_guard lock(hostMutex);
    std::erase_if(failedCommands(), [&](FailedCommand& failed) {
        const Verdict verdict = verdictOn(failed, checked);
        // A simpler kernel or a smaller buffer may be doing the work.
        if (verdict == Verdict::Mended ||
            (checked.command.kind == failed.kind && failed.failure->fault().isOverLimit))
            failed.failure->mend();
        if (verdict == Verdict::Ignored)
            failed.failure->ignore(checked.call,
                                   "the program goes on, and uses what it was to write");
        return verdict != Verdict::Open;
    });
    hasAny = !failedCommands().empty();
}

} // namespace clyde::layer
