#include "run/extra_run.h"
#include "run/launcher.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

protocol::Rewrite guardedRequestFor(const PreparedLaunch& prepared)
{
    Checks guards =
        prepared.launch.debug ? prepared.launch.checks.value_or(defaultChecks()) : Checks();
    std::erase_if(guards, [](Check check) { return check == Check::Races; });
    protocol::Rewrite request = rewriteRequestFor(prepared.plan, prepared.device, guards);
    // What is added takes many registers, and the local size must stay the user's.
    request.target.isShortOfRoom = true;
    return request;
}

bool tryExtraRun(PreparedLaunch& prepared, const std::string& what,
                 const protocol::Rewrite& request,
                 const std::function<void(const BuiltProgram&)>& work)
{
    std::string failure = "Clang cannot read the source";
    try {
        if (const auto program = prepared.analysis.isAccepted
                                     ? prepared.builder.tryRewritten(request)
                                     : std::nullopt) {
            work(*program);
            for (const Note& note : program->rewritten->unchecked)
                if (std::ranges::find(prepared.report.checking.unchecked, note) ==
                    prepared.report.checking.unchecked.end())
                    prepared.report.checking.unchecked.push_back(note);
            return true;
        }
        if (prepared.analysis.isAccepted)
            failure = "it does not build, which is a fault in Clyde: " +
                      prepared.builder.rewriteFailure();
    } catch (const os::Stopped&) {
        throw;
    } catch (const Refusal& refusal) {
        if (refusal.finding.kind == FindingKind::Input)
            throw;
        failure = refusal.what();
    } catch (const std::exception& error) {
        failure = error.what();
    }
    const Location& where = prepared.plan.steps.at(0).kernel->where;
    prepared.report.checking.unchecked.push_back({where, what});
    prepared.report.findings.push_back({FindingKind::Launch,
                                        fmt::format("The run for {} failed: {}", what, failure),
                                        where, Severity::Warning});
    return false;
}

} // namespace clyde
