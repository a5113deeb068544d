#include "frontend/rehearsal/group_numbers.h"

#include "frontend/analysis/interval.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

constexpr Bounds anyTerm{-largestTerm, largestTerm};

Bounds boundsOfType(const ExpressionType& type)
{
    const Interval all = Interval::of(type);
    return type.size == 8 ? anyTerm
                          : Bounds{static_cast<Term>(all.low), static_cast<Term>(all.high)};
}

bool mayHaveWrapped(const ExpressionType& type)
{
    return type.size == 8 && !type.isSigned();
}

Operator operatorOf(std::string_view op)
{
    return static_cast<Operator>(std::string_view("+-*/%<>&|^").find(op[0]));
}

} // namespace

Grouping::Grouping(const NDRange& launched) : range(launched), isTheLaunchs(launched.local)
{
    constexpr std::uint64_t items = 256;
    if (isTheLaunchs)
        return;
    Size3& local = range.local.emplace();
    std::uint64_t left = items;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        local.at(axis) = std::min(left, range.global.at(axis));
        left /= local.at(axis);
    }
}

GroupNumbers::GroupNumbers(const Grouping& grouping, const std::vector<std::uint32_t>& groups,
                           Effort& effort)
    : arithmetic(groups.size(), volume(grouping.range.local.value_or(Size3())), effort),
      grouping_(grouping)
{
    const Size3 local = grouping.range.local.value_or(Size3());
    const Size3 counts = grouping.range.groups();
    std::uint64_t itemStride = 1;
    std::uint64_t groupStride = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::vector<Term> ids(volume(local));
        for (std::size_t item = 0; item < ids.size(); ++item)
            ids[item] = static_cast<Term>(item / itemStride % local.at(axis));
        localIds_.at(axis) = arithmetic.ofItems(ids);
        ids.assign(counts.at(axis) > 1 ? groups.size() : 1, 0);
        for (std::size_t i = 0; i < ids.size(); ++i)
            ids[i] = static_cast<Term>(groups[i] / groupStride % counts.at(axis));
        groupIds_.at(axis) = ids.size() > 1 ? arithmetic.ofGroups(std::move(ids)) : Spread{ids[0]};
        itemStride *= local.at(axis);
        groupStride *= counts.at(axis);
    }
}

Crowd GroupNumbers::everyone()
{
    const NDRange& range = grouping_.range;
    const Crowd all(volume(range.local.value_or(Size3())), Presence::Surely);
    Crowd crowd = all;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Spread end{static_cast<Term>(range.offset.at(axis) + range.global.at(axis))};
        const Spread isInside = compared("<", workItemValue(Operation::GlobalId, axis), end, all);
        for (std::size_t item = 0; item < crowd.size(); ++item)
            if (const Term verdict = isInside.at(item); verdict != 1)
                crowd[item] =
                    std::min(crowd[item], verdict == 0 ? Presence::Absent : Presence::Perhaps);
    }
    return crowd;
}

Spread GroupNumbers::converted(const Spread& value, const ExpressionType& type, const Crowd& crowd)
{
    if (!type.isScalarInteger() || !value.isKnown())
        return {};
    return type.isBool ? compared("!=", value, {0}, crowd)
                       : arithmetic.fitted(value, boundsOfType(type), type.size < 8, crowd);
}

Spread GroupNumbers::computed(std::string_view op, const Spread& a, const Spread& b,
                              const ExpressionType& type, const Crowd& crowd)
{
    if (!type.isScalarInteger() || !a.isKnown() || !b.isKnown())
        return {};
    const Operator operation = operatorOf(op);
    const bool shifts = operation == Operator::Left || operation == Operator::Right;
    const bool needsMagnitudes = operation == Operator::Divide ||
                                 operation == Operator::Remainder || operation == Operator::Right;
    constexpr Bounds natural{0, largestTerm};
    if (needsMagnitudes && mayHaveWrapped(type) &&
        !(arithmetic.isWithin(a, natural, crowd) && arithmetic.isWithin(b, natural, crowd)))
        return {};
    const Spread exact = arithmetic.apply(
        operation, a,
        shifts ? arithmetic.apply(Operator::And, b, {type.size == 8 ? 63 : 31}, crowd) : b, crowd);
    // Signed overflow is undefined. A narrow type is worked out as an `int`, and then converted.
    return type.isSigned() && type.size >= 4
               ? arithmetic.fitted(exact, boundsOfType(type), false, crowd)
               : converted(exact, type, crowd);
}

Spread GroupNumbers::compared(std::string_view op, const Spread& a, const Spread& b,
                              const Crowd& crowd)
{
    const bool isReversed = op == ">" || op == "<=";
    const Spread difference =
        arithmetic.apply(Operator::Subtract, isReversed ? b : a, isReversed ? a : b, crowd);
    const Spread verdict = op == "==" || op == "!=" ? arithmetic.isZero(difference, crowd)
                                                    : arithmetic.isNegative(difference, crowd);
    return op.size() == 1 || op == "==" ? verdict
                                        : arithmetic.apply(Operator::Subtract, {1}, verdict, crowd);
}

Spread GroupNumbers::compared(std::string_view op, const Spread& a, const Spread& b,
                              const ExpressionType& type, const Crowd& crowd)
{
    Spread verdict = compared(op, a, b, crowd);
    if (mayHaveWrapped(type) && op != "==" && op != "!=" && verdict.isKnown())
        for (const Spread* operand : {&a, &b})
            verdict = arithmetic.apply(Operator::Xor, verdict,
                                       arithmetic.isNegative(*operand, crowd), crowd);
    return verdict;
}

Spread GroupNumbers::moved(const Spread& offset, const Spread& index, Term stride,
                           const Crowd& crowd)
{
    const Spread bytes = arithmetic.apply(Operator::Multiply, index, {stride}, crowd);
    return arithmetic.fitted(arithmetic.apply(Operator::Add, offset, bytes, crowd), anyTerm, false,
                             crowd);
}

Spread GroupNumbers::workItemValue(Operation operation, std::size_t axis)
{
    const NDRange& range = grouping_.range;
    const auto number = [&](const Size3& size) { return Spread{static_cast<Term>(size.at(axis))}; };
    Spread localSize = number(range.local.value_or(Size3()));
    if (operation == Operation::GlobalId)
        return arithmetic.apply(
            Operator::Add, localIds_.at(axis),
            moved(number(range.offset), groupIds_.at(axis), localSize.constant, {}), {});
    if (operation == Operation::GlobalSize || operation == Operation::GlobalOffset)
        return number(operation == Operation::GlobalSize ? range.global : range.offset);
    if (!grouping_.isTheLaunchs)
        return {};
    if (operation == Operation::LocalId || operation == Operation::GroupId)
        return (operation == Operation::LocalId ? localIds_ : groupIds_).at(axis);
    if (operation == Operation::LocalSize || operation == Operation::FullLocalSize)
        return localSize;
    return operation == Operation::GroupCount ? number(range.groups()) : Spread();
}

Spread GroupNumbers::lesserOrGreater(bool wantsLesser, const Spread& a, const Spread& b,
                                     const ExpressionType& type, const Crowd& crowd)
{
    const Spread takesA = compared(wantsLesser ? "<=" : ">=", a, b, type, crowd);
    if (!takesA.ofItem)
        return !takesA.isKnown() ? Spread() : (takesA.constant != 0 ? a : b);
    Crowd withA = crowd;
    Crowd withB = crowd;
    for (std::size_t item = 0; item < crowd.size(); ++item)
        if (const Term verdict = takesA.at(item); verdict != unknownTerm)
            (verdict != 0 ? withB : withA)[item] = Presence::Absent;
    return arithmetic.merged(a, withA, b, withB);
}

bool GroupNumbers::isFollowed(const Node& call)
{
    const auto isInteger = [](const Node* node) { return node->type->isScalarInteger(); };
    return (call.calls(Role::WorkItem) || call.calls(Role::Plain)) &&
           call.builtin.operation != Operation::Other && isInteger(&call) &&
           std::ranges::all_of(call.children, isInteger);
}

Spread GroupNumbers::resultOf(const Node& call, const std::vector<Spread>& operands,
                              const Crowd& crowd)
{
    const Operation operation = call.builtin.operation;
    const ExpressionType& type = *call.type;
    if (operands.size() == 1 && call.calls(Role::WorkItem)) {
        const Spread& axis = operands[0];
        return axis.isUniform() && axis.constant >= 0 && axis.constant < 3
                   ? converted(workItemValue(operation, static_cast<std::size_t>(axis.constant)),
                               type, crowd)
                   : Spread();
    }
    if (operands.size() == 1 && operation == Operation::Convert)
        return converted(operands[0], type, crowd);
    if (operands.size() == 2 && (operation == Operation::Min || operation == Operation::Max))
        return lesserOrGreater(operation == Operation::Min, operands[0], operands[1], type, crowd);
    // Undefined when its bounds cross.
    if (operands.size() == 3 && operation == Operation::Clamp &&
        compared("<=", operands[1], operands[2], type, crowd) == Spread{1})
        return lesserOrGreater(true, lesserOrGreater(false, operands[0], operands[1], type, crowd),
                               operands[2], type, crowd);
    constexpr Bounds narrow{-(1 << 23), (1 << 23) - 1};
    if (operands.size() < 2 || (operation != Operation::Mul24 && operation != Operation::Mad24) ||
        !arithmetic.isWithin(operands[0], narrow, crowd) ||
        !arithmetic.isWithin(operands[1], narrow, crowd))
        return {};
    const Spread result = computed("*", operands[0], operands[1], type, crowd);
    return operands.size() == 3 ? computed("+", result, operands[2], type, crowd) : result;
}

} // namespace clyde::frontend
