#include "frontend/analysis/linear_form.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

/// Keeps every product below within 128 bits.
constexpr Integer largestFactor = Integer{1} << 48U;

Integer distanceFromZero(Integer value)
{
    return value < 0 ? -value : value;
}

/// `a + b * times`.
std::optional<LinearForm> plus(std::optional<LinearForm> a, const LinearForm& b, Integer times)
{
    if (!a || distanceFromZero(times) > largestFactor)
        return std::nullopt;
    const auto scaled = apply("*", b.rest, Interval::only(times), 0);
    const auto rest = scaled ? apply("+", a->rest, *scaled, 0) : scaled;
    for (std::size_t i = 0; i < b.factors.size(); ++i)
        a->factors.at(i) += b.factors.at(i) * times;
    if (!rest ||
        distanceFromZero(std::ranges::max(a->factors, {}, distanceFromZero)) > largestFactor)
        return std::nullopt;
    a->rest = *rest;
    for (std::size_t axis = 0; axis < 3; ++axis)
        a->ids.at(axis) = clampTo(a->ids.at(axis), b.ids.at(axis).low, b.ids.at(axis).high)
                              .value_or(a->ids.at(axis));
    return a;
}

/// The value that a variable is given once, if it keeps it.
const Node* onlyValueOf(const Node& load)
{
    const Variable* variable = load.kind == Kind::Load ? variableOf(load) : nullptr;
    if (variable == nullptr || variable->isModified || !variable->isRegister ||
        variable->declarator == nullptr || variable->declarator->children.empty() ||
        isInside(load, *variable->declarator))
        return nullptr;
    return &variable->declarator->child(0);
}

} // namespace

LinearForm LinearForms::only(const Interval& range) const
{
    LinearForm form{.rest = range};
    for (std::size_t axis = 0; axis < 3; ++axis)
        form.ids.at(axis) =
            Interval::between(step_.leastOffset().at(axis), Integer{step_.range.offset.at(axis)} +
                                                                step_.range.global.at(axis) - 1);
    return form;
}

LinearForm LinearForms::ofInteger(const Node& node)
{
    if (const auto found = known_.find(&node); found != known_.end())
        return found->second;
    const Interval range = proofs_.rangeOf(node);
    // A result that may have wrapped has the range of its whole type.
    const bool isExact = !range.isSingle() && range != Interval::of(*node.type);
    LinearForm form = (isExact ? ofParts(node) : std::nullopt).value_or(only(range));

    // A guard has narrowed this value, and with it the id that it stands for.
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (form.factors.at(axis) == 1 && std::ranges::count(form.factors, 0) == 8)
            form.ids.at(axis) =
                clampTo(form.ids.at(axis), range.low - form.rest.high, range.high - form.rest.low)
                    .value_or(form.ids.at(axis));
    return known_[&node] = form;
}

std::optional<LinearForm> LinearForms::ofParts(const Node& node)
{
    if (const Node* value = onlyValueOf(node))
        return value->type->isScalarInteger() ? std::optional(ofInteger(*value)) : std::nullopt;
    const auto isInteger = [](const Node* child) { return child->type->isScalarInteger(); };
    if (node.children.empty() || !std::ranges::all_of(node.children, isInteger))
        return std::nullopt;
    if (node.kind == Kind::Paren || node.kind == Kind::Cast)
        return ofInteger(node.child(0));

    const LinearForm zero = only(Interval::only(0));
    const Interval first = proofs_.rangeOf(node.child(0));
    constexpr std::array ids{Operation::GlobalId, Operation::LocalId, Operation::GroupId};
    if (const auto* which = std::ranges::find(ids, node.builtin.operation); which != ids.end()) {
        if (!first.isSingle() || first.low > 2)
            return std::nullopt;
        LinearForm id = zero;
        id.factors.at(static_cast<std::size_t>((which - ids.begin()) * 3 + first.low)) = 1;
        return id;
    }
    if (node.kind != Kind::Binary)
        return std::nullopt;
    const Interval second = proofs_.rangeOf(node.child(1));
    if (node.op == "+" || node.op == "-")
        return plus(ofInteger(node.child(0)), ofInteger(node.child(1)), node.op == "+" ? 1 : -1);
    if (node.op == "*" && first.isSingle())
        return plus(zero, ofInteger(node.child(1)), first.low);
    if (node.op == "*" && second.isSingle())
        return plus(zero, ofInteger(node.child(0)), second.low);
    if (node.op == "<<" && second.isSingle() && second.isWithin(Interval::between(0, 30)))
        return plus(zero, ofInteger(node.child(0)), Integer{1} << second.low);
    return std::nullopt;
}

std::optional<LinearForm> LinearForms::ofPointer(const Node& pointer)
{
    const Node& node = withoutParens(pointer);
    if (const Node* value = onlyValueOf(node))
        return ofPointer(*value);
    const Variable* variable = node.kind == Kind::Load ? variableOf(node) : nullptr;
    if (variable != nullptr && variable->isParameter && !variable->isModified &&
        variable->function->name == step_.kernel)
        return only(Interval::only(0));
    if (node.kind == Kind::AddressOf || node.kind == Kind::Decay)
        return ofPath(pathTo(node.child(0)));
    if (node.children.empty() || !node.child(0).type->isPointer())
        return std::nullopt;
    if (node.kind == Kind::Cast)
        return ofPointer(node.child(0));
    if (!node.is(Kind::Binary, "+") && !node.is(Kind::Binary, "-"))
        return std::nullopt;
    const Integer stride = node.type->element->size;
    return plus(ofPointer(node.child(0)), ofInteger(node.child(1)),
                node.op == "+" ? stride : -stride);
}

std::optional<LinearForm> LinearForms::ofPath(const Access& path)
{
    std::optional<LinearForm> form =
        path.pointer != nullptr ? ofPointer(*path.pointer) : std::nullopt;
    for (const Access::Index& index : path.indices)
        form = plus(form, ofInteger(*index.value), index.stride);
    return plus(form, only(Interval::only(path.offset)), 1);
}

std::optional<LinearForm> LinearForms::ofAccess(const Access& access)
{
    auto form = plus(ofPath(access), only(Interval::between(0, Integer{access.size} - 1)), 1);
    if (!form || access.count != nullptr)
        return std::nullopt;
    // group * local size + local is the global id, less the offset.
    for (std::size_t axis = 0; axis < 3 && step_.range.local; ++axis) {
        const Integer factor = form->factors.at(3 + axis);
        if (form->factors.at(6 + axis) != factor * step_.range.local->at(axis) ||
            step_.leastOffset() != step_.range.offset)
            continue;
        form->factors.at(axis) += factor;
        form->factors.at(3 + axis) = form->factors.at(6 + axis) = 0;
        form->rest.low -= factor * step_.range.offset.at(axis);
        form->rest.high -= factor * step_.range.offset.at(axis);
    }
    return form;
}

bool LinearForms::arePrivate(const std::vector<LinearForm>& accesses)
{
    if (accesses.empty())
        return true;
    LinearForm all = accesses[0];
    for (const LinearForm& form : accesses) {
        if (form.factors != all.factors ||
            std::count(form.factors.begin() + 3, form.factors.end(), 0) != 6)
            return false;
        all.rest = unite(all.rest, form.rest);
        for (std::size_t axis = 0; axis < 3; ++axis)
            all.ids.at(axis) = unite(all.ids.at(axis), form.ids.at(axis));
    }
    // As with the digits of a number: each id must step over all that the smaller ones span.
    std::array<std::size_t, 3> axes{0, 1, 2};
    std::ranges::sort(axes, {},
                      [&](std::size_t axis) { return distanceFromZero(all.factors.at(axis)); });
    Integer span = all.rest.high - all.rest.low;
    for (const std::size_t axis : axes) {
        const Integer step = distanceFromZero(all.factors.at(axis));
        if (!all.ids.at(axis).isSingle() && step <= span)
            return false;
        span += step * (all.ids.at(axis).high - all.ids.at(axis).low);
    }
    return true;
}

} // namespace clyde::frontend
