#include "checks/look/look_state.h"
#include "checks/probe/probed_program.h"
#include "embedded/probeSource.h"
#include "frontend/instrument/pass.h"
#include "model/packing.h"

#include <fmt/core.h>

namespace clyde::frontend {

/// Records the value of the statement that `withProbe` has added, in every work-item.
template <>
void instrument<Pass::Probe>(Rewriting& rewriting)
{
    if (rewriting.request.isFor<Probe>() == nullptr)
        return;
    // Around the expression, and so outside any check that stands in for it.
    const Node& value = *probedValueIn(rewriting.program).parent;
    rewriting.result().table.ofPasses[Pass::Probe] =
        packed(Type::of(value.type->scalar, value.type->lanes));
    const std::string record = rewriting.edits.declare(value, "__global ulong* {}");
    rewriting.edits.capture(value, [&](const std::string& name) {
        std::string text =
            fmt::format("({} = __clyde_probe(__clyde_look, {})) ? (", record, value.type->lanes);
        std::size_t lane = 0;
        for (const std::string& word : wordsOf({Recorded::number("", *value.type, name)}))
            text += fmt::format("{}[{}] = {}, ", record, lane++, word);
        return text + "0) : 0";
    });
    rewriting.edits.wrap(value, "(__clyde_look->has_failed = 0, ", ")");
    rewriting.onFailure = [](const Site& site, const Node& /*user*/) {
        return traitsOf(site.kind).makesValueUp ? "__clyde_look->has_failed = 1" : "0";
    };
    addLookState(rewriting, embedded::probeSource);
}

} // namespace clyde::frontend
