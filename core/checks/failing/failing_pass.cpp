#include "checks/look/look_state.h"
#include "embedded/failingSource.h"
#include "frontend/instrument/pass.h"

namespace clyde::frontend {

/// Marks each work-item that fails at one site. What is found in the shadow, the race check marks.
template <>
void instrument<Pass::Failing>(Rewriting& rewriting)
{
    const auto* asked = rewriting.request.isFor<protocol::purpose::Failing>();
    if (asked == nullptr || asked->needsShadow)
        return;
    rewriting.onFailure = [asked](const Site& site, const Node& /*user*/) {
        return site.where == asked->where && site.kind == asked->kind && !site.isOtherSide
                   ? "__clyde_mark_failure(__clyde_look)"
                   : "0";
    };
    addLookState(rewriting, embedded::failingSource);
}

} // namespace clyde::frontend
