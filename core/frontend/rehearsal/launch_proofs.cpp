#include "frontend/rehearsal/launch_proofs.h"

#include "model/packing.h"

namespace clyde::frontend {
namespace {

/// The watch on loops ends them early. A rehearsal holds for one size only, so a twin has one only
/// where it may spare a shadow or marks.
bool isWorthRehearsing(const protocol::Rewrite& request)
{
    return request.usesProofs && !request.watchesLoops &&
           (!request.isTwin || request.checks.contains(Check::Races) ||
            request.checks.contains(Check::Uninit));
}

} // namespace

LaunchProofs::LaunchProofs(const Program& program, const protocol::Rewrite& request)
    : proofs(request.usesProofs ? Proofs(program, request.steps) : Proofs()),
      rehearsal(isWorthRehearsing(request) ? Rehearsal(program, request, proofs) : Rehearsal())
{
}

std::string LaunchProofs::keyOf(const protocol::Rewrite& request)
{
    return packed(request.steps) + packed(request.checks) +
           packed(std::array{request.usesProofs, isWorthRehearsing(request)});
}

} // namespace clyde::frontend
