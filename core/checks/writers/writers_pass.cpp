#include "checks/look/element_watch.h"
#include "checks/look/look_state.h"
#include "frontend/instrument/pass.h"

namespace clyde::frontend {

/// Each write of the watched element is recorded as a failure would be, with no values.
template <>
void instrument<Pass::Writers>(Rewriting& rewriting)
{
    if (rewriting.request.isFor<protocol::purpose::Writers>() == nullptr)
        return;
    watchElement(rewriting, [&](const Node& node, const Function& function) {
        return rewriting.report({.text = rewriting.spelling(node)}, node.begin, node, function, {});
    });
    addLookState(rewriting, "", [](const Function& kernel) {
        return KernelFrame{.atStart = offerParameters(kernel)};
    });
}

} // namespace clyde::frontend
