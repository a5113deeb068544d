// The extra runs that look inside a kernel: who writes an element, an expression's value in every
// work-item, and which work-items fail. The trace, which shares their state, has a file of its own.

#include "checks/look/element_watch.h"
#include "checks/look/probed_program.h"
#include "embedded/lookSource.h"
#include "frontend/instrument/item_state.h"
#include "frontend/instrument/passes.h"

#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Look = protocol::Rewrite::Look;

KernelFrame frameOf(const Function& kernel, const protocol::Rewrite& request)
{
    const Look look = request.look;
    using Hidden = protocol::HiddenArgument::Kind;
    KernelFrame frame{{{"__global ulong* __clyde_results", {Hidden::Results}}},
                      "__clyde_look->results = __clyde_results; "};
    for (unsigned i = 0; i < std::tuple_size_v<protocol::Asked>; ++i) {
        frame.parameters.push_back(
            {fmt::format("ulong __clyde_asked{}", i), {Hidden::Question, i}});
        frame.atStart += fmt::format("__clyde_look->asked[{0}] = __clyde_asked{0}; ", i);
    }
    if (look == Look::Trace) {
        frame.atStart += "__clyde_begin_trace(__clyde_look); ";
        frame.atStart += request.watchLoops ? "__clyde_begin_watched_trace(__clyde_look); " : "";
        frame.atEnd = "__clyde_end_trace(__clyde_look)";
    }
    for (const Variable* parameter : kernel.parameters)
        if ((look == Look::Writers || look == Look::Trace) && parameter->type->isPointer() &&
            !parameter->name.empty())
            frame.atStart += offerToWatch(*parameter);
    return frame;
}

void watchWrites(Rewriting& rewriting)
{
    watchElement(rewriting, [&](const Node& node, const Function& function) {
        return rewriting.report(
            {.kind = Site::Kind::WatchedWrite, .text = rewriting.spelling(node)}, node.begin, node,
            function, {});
    });
}

void recordProbe(Rewriting& rewriting)
{
    // Around the expression, and so outside any check that stands in for it.
    const Node& value = *probedValueIn(rewriting.program).parent;
    rewriting.result().probedType = Type::of(value.type->scalar, value.type->lanes);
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
        const bool makesValueUp = site.kind == Site::Kind::Access ||
                                  site.kind == Site::Kind::ImageAccess ||
                                  site.kind == Site::Kind::Division;
        return makesValueUp ? "__clyde_look->has_failed = 1" : "0";
    };
}

} // namespace

void addLook(Rewriting& rewriting)
{
    const protocol::Rewrite& request = rewriting.request;
    if (request.look == Look::Trace)
        addTrace(rewriting);
    else if (request.look == Look::Writers)
        watchWrites(rewriting);
    else if (request.look == Look::Probe)
        recordProbe(rewriting);
    else
        rewriting.onFailure = [&request](const Site& site, const Node& /*user*/) {
            return site.where == request.probe.line ? "__clyde_mark_failure(__clyde_look)" : "0";
        };
    rewriting.defineOnDevice("MOST_STEPS", trace_log::mostStatements);
    rewriting.defineOnDevice("EVENT_WORDS", trace_log::eventWords);
    rewriting.addDeviceCode(embedded::lookSource);
    passItemState(rewriting, "__clyde_looks", "__clyde_look",
                  [&](const Function& kernel) { return frameOf(kernel, request); });
}

} // namespace clyde::frontend
