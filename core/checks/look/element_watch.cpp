#include "checks/look/element_watch.h"

#include "frontend/analysis/barriers.h"
#include "frontend/analysis/points_to.h"
#include "frontend/instrument/image_access.h"
#include "frontend/instrument/item_state.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

bool followsRaces(const Rewriting& rewriting)
{
    const auto* trace = rewriting.request.isFor<protocol::purpose::Trace>();
    return trace != nullptr && trace->followsRaces;
}

std::string offerToWatch(const Variable& object)
{
    const Space space = spaceOf(object);
    if (space != Space::Global && space != Space::Local)
        return {};
    return fmt::format("__clyde_offer(__clyde_look, {}, {}ul, (ulong){}{}); ",
                       space == Space::Local ? 1 : 0, hashOf(object.name),
                       object.isParameter ? "" : "&", object.name);
}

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
    if ((space == Space::Global || isGeneric) && access.writes())
        tests.push_back(hitTest(rewriting.edits, access, Space::Global));
    if ((space == Space::Local || isGeneric) && followsRaces(rewriting))
        tests.push_back(hitTest(rewriting.edits, access, Space::Local));
    return tests;
}

std::vector<std::string> pixelHitTests(Rewriting& rewriting, const PointsTo& pointsTo,
                                       const Node& write)
{
    const PointsTo::Targets images = pointsTo.of(write.child(0));
    const ImageCall image(write);
    if (images.objects.size() != 1 || image.image == nullptr) {
        if (rewriting.request.isFor<protocol::purpose::Writers>() != nullptr)
            rewriting.leaveUnchecked(write, "which image this writes");
        return {};
    }
    return {fmt::format("__clyde_hits_pixel(__clyde_look, {}ul, {})",
                        hashOf((*images.objects.begin())->name),
                        image.pixelNumber(image.hoistCoordinates(rewriting.edits)))};
}

} // namespace

std::string offerParameters(const Function& kernel)
{
    std::string text;
    for (const Variable* parameter : kernel.parameters)
        if (parameter->type->isPointer() && !parameter->name.empty())
            text += offerToWatch(*parameter);
    return text;
}

void watchElement(Rewriting& rewriting,
                  const std::function<std::string(const Node&, const Function&)>& onHit)
{
    Edits& edits = rewriting.edits;
    const PointsTo pointsTo(rewriting.launched());
    const bool isTrace = rewriting.request.isFor<protocol::purpose::Trace>() != nullptr;
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (followsRaces(rewriting) && node.kind == Node::Kind::Declarator &&
            node.variable->type->space == Space::Local)
            edits.wrap(*node.parent, "", offerToWatch(*node.variable));
        if (followsRaces(rewriting) && isBarrier(node))
            edits.wrap(node, "(",
                       fmt::format(", __clyde_count_barrier(__clyde_look, {}))",
                                   fenceFlagsOf(edits, node)));
        std::vector<std::string> tests;
        if (node.calls(Role::Image) && writes(node.builtin.access))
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
