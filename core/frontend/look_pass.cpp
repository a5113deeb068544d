// The extra runs that look inside a kernel: who writes an element, an expression's value in every
// work-item, and which work-items fail. The trace, which shares their state, has a file of its own.

#include "embedded/lookSource.h"
#include "frontend/item_state.h"
#include "frontend/passes.h"
#include "frontend/points_to.h"
#include "frontend/probed_program.h"

#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Look = ipc::Rewrite::Look;

KernelFrame frameOf(const Function& kernel, const ipc::Rewrite& request)
{
    const Look look = request.look;
    using Hidden = ipc::HiddenArgument::Kind;
    KernelFrame frame{{{"__global ulong* __clyde_results", {Hidden::Results}}},
                      "__clyde_look->results = __clyde_results; "};
    for (unsigned i = 0; i < ipc::lookNumbers; ++i) {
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
        if (look == Look::Writers && parameter->type->isPointer())
            frame.atStart += fmt::format(
                "if (__clyde_asked0 == {}) __clyde_look->watched = (ulong){} + __clyde_asked1; ",
                parameter->index, parameter->name);
    return frame;
}

/// Nothing if the access cannot be to a buffer.
std::string hitTest(Edits& edits, const Access& access)
{
    const Space space =
        access.pointer != nullptr ? access.pointer->type->element->space : Space::Private;
    if (access.verb == "read" || (space != Space::Global && space != Space::Generic))
        return {};
    hoistOperands(edits, access);
    const Node& node = *access.node;
    const std::string address =
        addressOf(edits, access, space == Space::Generic ? "to_global" : "");
    if (access.count == nullptr)
        return fmt::format("__clyde_hits(__clyde_look, {}, {}, 1, 0)", address, access.size);
    return fmt::format(
        "__clyde_item() == 0 && __clyde_hits(__clyde_look, {0}, {1}, {2}, (ulong){3} * {1})",
        address, access.size, edits.hoist(*access.count, node),
        access.spacing != nullptr ? edits.hoist(*access.spacing, node) : "1");
}

std::string pixelHitTest(Rewriting& rewriting, const PointsTo& pointsTo, const Node& write)
{
    const PointsTo::Targets images = pointsTo.of(write.child(0));
    const unsigned dimensions = write.child(0).type->imageDimensions;
    if (images.objects.size() != 1 || variableOf(write.child(0)) == nullptr) {
        rewriting.leaveUnchecked(write, "which image this writes");
        return {};
    }
    const std::string at = rewriting.edits.hoist(write.child(1), write);
    const std::string pixel =
        dimensions == 1
            ? at
            : fmt::format("({2} + {0}.y) * (ulong)get_image_width({1}) + {0}.x", at,
                          variableOf(write.child(0))->name,
                          dimensions == 2 ? "0"
                                          : fmt::format("{}.z * get_image_height({})", at,
                                                        variableOf(write.child(0))->name));
    return fmt::format("__clyde_look->asked[0] == {} && __clyde_look->asked[1] == {}",
                       (*images.objects.begin())->index, pixel);
}

void watchWrites(Rewriting& rewriting)
{
    const PointsTo pointsTo(rewriting.launched());
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        const auto reportIf = [&](const std::string& test) {
            if (!test.empty())
                rewriting.edits.wrap(
                    node,
                    fmt::format("({} ? {} : 0, ", test,
                                rewriting.report({.kind = Site::Kind::WatchedWrite,
                                                  .text = rewriting.spelling(node)},
                                                 node.begin, node, function, {})),
                    ")");
        };
        if (node.isBuiltinCall() && node.name.starts_with("write_image"))
            reportIf(pixelHitTest(rewriting, pointsTo, node));
        for (const Access& access : accessesOf(node))
            reportIf(hitTest(rewriting.edits, access));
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
    const ipc::Rewrite& request = rewriting.request;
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
