#include "checks/count/work_of.h"

#include "model/text.h"
#include <algorithm>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

std::size_t spaceNamed(std::string_view name)
{
    return static_cast<std::size_t>(std::ranges::find(countedSpaces, name) - countedSpaces.begin());
}

Space spaceOf(const Access& access, const PointsTo& pointsTo)
{
    const Space declared = spaceOf(access);
    if (declared != Space::Generic || access.pointer == nullptr)
        return declared;
    const PointsTo::Targets targets = pointsTo.of(*access.pointer);
    std::set<Space> spaces;
    for (const Variable* object : targets.objects)
        spaces.insert(spaceOf(*object));
    return spaces.size() == 1 && !targets.isOpen ? *spaces.begin() : declared;
}

std::uint64_t flopsOfBuiltin(const Node& call)
{
    const auto real = std::ranges::find_if(
        call.children, [](const Node* argument) { return argument->type->isReal(); });
    if (real == call.children.end() || !call.type->isReal())
        return 0;
    const auto lanes = static_cast<int>(std::max((*real)->type->lanes, call.type->lanes));
    const int flops = call.builtin.flopsPerLane * lanes + call.builtin.otherFlops;
    return static_cast<std::uint64_t>(flops);
}

} // namespace

Work workOf(const Access& access, const PointsTo& pointsTo)
{
    const Space space = spaceOf(access, pointsTo);
    // A private variable with no index is a register.
    if (space == Space::Private && access.pointer == nullptr &&
        std::ranges::none_of(access.indices, &Access::Index::stride))
        return {};
    const ExpressionType& type = *access.target->type;
    const bool isNumber =
        access.node->kind != Kind::Call && type.kind == ExpressionType::Kind::Number;
    const std::uint64_t bytes =
        isNumber ? std::uint64_t{type.lanes} * infoOf(type.scalar).size : access.size;
    static const std::map<Space, std::string_view> names{{Space::Private, "private"},
                                                         {Space::Global, "global"},
                                                         {Space::Local, "local"},
                                                         {Space::Constant, "constant"},
                                                         {Space::Generic, "generic"}};
    const std::size_t index = spaceNamed(names.at(space));
    Work work;
    work.read.at(index) = access.reads() ? bytes : 0;
    work.written.at(index) = access.writes() ? bytes : 0;
    return work;
}

Work workOf(const Node& node)
{
    Work work;
    if (node.isBuiltinCall()) {
        work.flops = flopsOfBuiltin(node);
        if (node.calls(Role::Image) && reads(node.builtin.access))
            work.read.at(spaceNamed("image")) = node.type->size;
        else if (node.calls(Role::Image))
            work.written.at(spaceNamed("image")) = node.children.back()->type->size;
    } else if ((node.kind == Kind::Binary || node.isWrite()) && !node.isConstant &&
               node.op.find_first_of("+-*/") != std::string::npos) {
        const auto isReal = [](const Node* operand) { return operand->type->isReal(); };
        work.flops = std::ranges::any_of(node.children, isReal) ? node.type->lanes : 0;
    }
    return work;
}

} // namespace clyde::frontend
