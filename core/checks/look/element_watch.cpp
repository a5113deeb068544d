#include "checks/look/element_watch.h"

#include "frontend/analysis/barriers.h"
#include "frontend/analysis/points_to.h"
#include "frontend/instrument/item_state.h"
#include "model/text.h"

#include <fmt/core.h>

namespace clyde::frontend {
namespace {

std::string hitTest(Edits& edits, const Access& access, Space space)
{
    hoistOperands(edits, access);
    const Node& node = *access.node;
    const std::string start =
        fmt::format("__clyde_hits(__clyde_look, {}, {}, {}", space == Space::Local ? 1 : 0,
                    addressOf(edits, access, space), access.size);
    if (access.count == nullptr)
        return start + ", 1, 0)";
    return fmt::format(
        "__clyde_item() == 0 && {}, {}, (ulong){} * {})", start, edits.hoist(*access.count, node),
        access.spacing != nullptr ? edits.hoist(*access.spacing, node) : "1", access.size);
}

std::vector<std::string> hitTests(Rewriting& rewriting, const Access& access)
{
    const Space space = spaceOf(access);
    const bool isGeneric = space == Space::Generic;
    std::vector<std::string> tests;
    if ((space == Space::Global || isGeneric) && access.verb != "read")
        tests.push_back(hitTest(rewriting.edits, access, Space::Global));
    if ((space == Space::Local || isGeneric) && rewriting.request.followsRaces)
        tests.push_back(hitTest(rewriting.edits, access, Space::Local));
    return tests;
}

std::vector<std::string> pixelHitTests(Rewriting& rewriting, const PointsTo& pointsTo,
                                       const Node& write)
{
    const PointsTo::Targets images = pointsTo.of(write.child(0));
    const Variable* image = variableOf(write.child(0));
    if (images.objects.size() != 1 || image == nullptr) {
        if (rewriting.request.look == protocol::Rewrite::Look::Writers)
            rewriting.leaveUnchecked(write, "which image this writes");
        return {};
    }
    const unsigned dimensions = image->type->imageDimensions;
    const std::string at = rewriting.edits.hoist(write.child(1), write);
    const std::string row =
        dimensions == 2 ? at + ".y"
                        : fmt::format("({0}.z * get_image_height({1}) + {0}.y)", at, image->name);
    return {fmt::format("__clyde_hits_pixel(__clyde_look, {}ul, {})",
                        hashOf((*images.objects.begin())->name),
                        dimensions == 1 ? at
                                        : fmt::format("{} * (ulong)get_image_width({}) + {}.x", row,
                                                      image->name, at))};
}

} // namespace

std::string offerToWatch(const Variable& object)
{
    const Space space = spaceOf(object);
    if (space != Space::Global && space != Space::Local)
        return {};
    return fmt::format("__clyde_offer(__clyde_look, {}, {}ul, (ulong){}{}); ",
                       space == Space::Local ? 1 : 0, hashOf(object.name),
                       object.isParameter ? "" : "&", object.name);
}

void watchElement(Rewriting& rewriting,
                  const std::function<std::string(const Node&, const Function&)>& onHit)
{
    Edits& edits = rewriting.edits;
    const PointsTo pointsTo(rewriting.launched());
    const bool isTrace = rewriting.request.look == protocol::Rewrite::Look::Trace;
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (rewriting.request.followsRaces && node.kind == Node::Kind::Declarator &&
            node.variable->type->space == Space::Local)
            edits.wrap(*node.parent, "", offerToWatch(*node.variable));
        if (rewriting.request.followsRaces && isBarrier(node))
            edits.wrap(node, "(",
                       fmt::format(", __clyde_count_barrier(__clyde_look, {}))",
                                   fenceFlagsOf(edits, node)));
        std::vector<std::string> tests;
        if (node.isBuiltinCall() && node.name.starts_with("write_image"))
            tests = pixelHitTests(rewriting, pointsTo, node);
        for (const Access& access : accessesWithVariablesOf(node))
            std::ranges::copy(hitTests(rewriting, access), std::back_inserter(tests));
        if (!tests.empty())
            edits.wrap(node,
                       fmt::format("({}(({})) ? {} : 0, ",
                                   isTrace ? "__CLYDE_UNLIKELY(__clyde_look->is_traced) && " : "",
                                   join(tests, ") || ("), onHit(node, function)),
                       ")");
    });
}

} // namespace clyde::frontend
