#include "frontend/rehearsal/spread.h"

#include <algorithm>
#include <bit>

namespace clyde::frontend {
namespace {

Term limited(Term value)
{
    return value >= -largestTerm && value <= largestTerm ? value : unknownTerm;
}

Term product(Term a, Term b)
{
    Term result = 0;
    return __builtin_mul_overflow(a, b, &result) ? unknownTerm : limited(result);
}

Term powerOfTwo(Term exponent)
{
    return exponent >= 0 && exponent <= 56 ? Term{1} << exponent : unknownTerm;
}

Term single(Operator op, Term a, Term b)
{
    if (a == unknownTerm || b == unknownTerm)
        return unknownTerm;
    switch (op) {
    case Operator::Add:
        return limited(a + b);
    case Operator::Subtract:
        return limited(a - b);
    case Operator::Multiply:
        return product(a, b);
    // By -1, the least value of a type overflows.
    case Operator::Divide:
        return b == 0 || b == -1 ? unknownTerm : a / b;
    case Operator::Remainder:
        return b == 0 || b == -1 ? unknownTerm : a % b;
    case Operator::Left:
        return single(Operator::Multiply, a, powerOfTwo(b));
    case Operator::Right:
        return b < 0 || b > 63 ? unknownTerm : a >> b;
    case Operator::And:
        return limited(a & b);
    case Operator::Or:
        return limited(a | b);
    default:
        return limited(a ^ b);
    }
}

Term floorOf(Term value, Term unit)
{
    return value - (value % unit + unit) % unit;
}

Spread groupPartOf(const Spread& value, Term constant = 0)
{
    return {constant, value.ofGroup};
}

Spread itemPartOf(const Spread& value)
{
    return {value.constant, nullptr, value.ofItem};
}

Spread joined(const Spread& ofGroups, const Spread& ofItems)
{
    const Term constant = single(Operator::Add, ofGroups.constant, ofItems.constant);
    return constant == unknownTerm ? Spread() : Spread{constant, ofGroups.ofGroup, ofItems.ofItem};
}

/// Over all work-items for which it is known, present or not.
Bounds looseBoundsOf(const Spread& value)
{
    Bounds bounds{value.constant, value.constant};
    for (const Terms* terms : {value.ofGroup, value.ofItem.get()})
        if (terms != nullptr)
            bounds = {bounds.low + terms->low, bounds.high + terms->high};
    return bounds;
}

} // namespace

Terms::Terms(std::vector<Term> all) : values(std::move(all))
{
    for (const Term value : values) {
        if (value == unknownTerm) {
            hasUnknown = true;
            continue;
        }
        low = std::min(low, value);
        high = std::max(high, value);
        bits |= static_cast<std::uint64_t>(value);
    }
}

std::uint64_t Spread::bits() const
{
    return static_cast<std::uint64_t>(constant) | (ofGroup != nullptr ? ofGroup->bits : 0) |
           (ofItem ? ofItem->bits : 0);
}

Spread SpreadArithmetic::ofGroups(std::vector<Term> values)
{
    effort_.spendOnTerms(2 * groups_);
    const Term first = values[0];
    std::uint64_t hash = 0;
    for (Term& value : values) {
        value = single(Operator::Subtract, value, first);
        hash = hash * 31 + static_cast<std::uint64_t>(value);
    }
    Terms terms(std::move(values));
    if (terms.hasUnknown || terms.bits == 0)
        return {terms.hasUnknown ? unknownTerm : first};
    for (auto [entry, end] = termsByHash_.equal_range(hash); entry != end; ++entry)
        if (entry->second.values == terms.values)
            return {first, &entry->second};
    return {first, &termsByHash_.emplace(hash, std::move(terms))->second};
}

Spread SpreadArithmetic::ofItems(std::vector<Term> values)
{
    effort_.spendOnTerms(items_);
    if (std::ranges::all_of(values, [&](Term value) { return value == values[0]; }))
        return {values[0]};
    return {0, nullptr, std::make_shared<const Terms>(std::move(values))};
}

template <typename Function>
Spread SpreadArithmetic::mapItems(Function function)
{
    std::vector<Term> values(items_);
    for (std::size_t item = 0; item < items_; ++item)
        values[item] = function(item);
    return ofItems(std::move(values));
}

Spread SpreadArithmetic::forEachItem(Operator op, const Spread& a, const Spread& b)
{
    if (!a.ofItem && !b.ofItem)
        return {single(op, a.constant, b.constant)};
    return mapItems([&](std::size_t item) { return single(op, a.at(item), b.at(item)); });
}

Spread SpreadArithmetic::forEachGroup(Operator op, const Spread& a, const Spread& b)
{
    if ((a.ofGroup == nullptr && b.ofGroup == nullptr) || !a.isKnown() || !b.isKnown())
        return {single(op, a.constant, b.constant)};
    const auto [entry, isNew] =
        known_.try_emplace({op, a.ofGroup, a.constant, b.ofGroup, b.constant});
    if (!isNew)
        return entry->second;
    const auto in = [](const Spread& value, std::size_t group) {
        return value.constant + (value.ofGroup != nullptr ? value.ofGroup->values[group] : 0);
    };
    std::vector<Term> values(groups_);
    for (std::size_t group = 0; group < groups_; ++group)
        values[group] = single(op, in(a, group), in(b, group));
    return entry->second = ofGroups(std::move(values));
}

Spread SpreadArithmetic::sum(Operator op, const Spread& a, const Spread& b)
{
    Spread groups = groupPartOf(a);
    if (b.ofGroup != nullptr)
        groups = a.ofGroup == nullptr && op == Operator::Add
                     ? groupPartOf(b)
                     : forEachGroup(op, groups, groupPartOf(b));
    if (b.ofItem && (a.ofItem || op == Operator::Subtract))
        return joined(groups, forEachItem(op, a, b));
    return joined(groups,
                  {single(op, a.constant, b.constant), nullptr, a.ofItem ? a.ofItem : b.ofItem});
}

Spread SpreadArithmetic::scaled(const Spread& value, Term factor)
{
    if (factor == 1)
        return value;
    constexpr std::size_t mostKept = 256;
    Spread items{product(value.constant, factor)};
    if (value.ofItem) {
        if (multiples_.size() > mostKept)
            multiples_.clear();
        const auto [entry, isNew] = multiples_.try_emplace({value.ofItem, factor});
        if (isNew)
            entry->second = forEachItem(Operator::Multiply, {0, nullptr, value.ofItem}, {factor});
        items = {single(Operator::Add, items.constant, entry->second.constant), nullptr,
                 entry->second.ofItem};
    }
    return joined(forEachGroup(Operator::Multiply, groupPartOf(value), {factor}), items);
}

template <typename Function>
bool SpreadArithmetic::partBy(const Terms& terms, Function keyOf)
{
    effort_.spendOnTerms(4 * groups_);
    std::map<Term, std::size_t> classes;
    Parting parting;
    for (const Term term : terms.values) {
        parting.classOf.push_back(classes.try_emplace(keyOf(term), classes.size()).first->second);
        if (classes.size() > effort_.partings + 1)
            return false;
    }
    if (classes.size() == 1)
        return true;
    effort_.partings -= classes.size() - 1;
    throw std::move(parting);
}

Spread SpreadArithmetic::divided(Operator op, const Spread& value, Term divisor, const Crowd& crowd)
{
    const std::optional<Bounds> items = boundsOf(itemPartOf(value), crowd);
    if (!items || divisor <= 0 || items->low + value.ofGroup->low < 0)
        return {};
    if (forEachGroup(Operator::Remainder, groupPartOf(value), {divisor}) == Spread{0})
        return joined(forEachGroup(op, groupPartOf(value), {divisor}),
                      forEachItem(op, value, {divisor}));
    // Or each group lies between two multiples, as a group within a row does.
    Spread quotient = forEachGroup(Operator::Divide, groupPartOf(value, items->low), {divisor});
    if (quotient == forEachGroup(Operator::Divide, groupPartOf(value, items->high), {divisor}))
        return op == Operator::Divide
                   ? quotient
                   : apply(Operator::Subtract, value, scaled(quotient, divisor), crowd);
    partBy(*value.ofGroup, [&](Term term) { return term - floorOf(term, divisor); });
    return {};
}

/// Where the groups' terms have only high bits, and the work-items' only low ones.
Spread SpreadArithmetic::bitwise(Operator op, const Spread& a, const Spread& b, const Crowd& crowd)
{
    const Term unit = Term{1} << std::countr_zero(groupPartOf(a).bits() | groupPartOf(b).bits());
    if (op == Operator::And && b.isUniform() && b.constant >= 0 && b.constant < unit)
        return forEachItem(op, a, b);
    const std::optional<Bounds> ofA = boundsOf(itemPartOf(a), crowd);
    const std::optional<Bounds> ofB = boundsOf(itemPartOf(b), crowd);
    if (!ofA || !ofB)
        return {};
    const Term highA = floorOf(ofA->low, unit);
    const Term highB = floorOf(ofB->low, unit);
    if (ofA->high - highA >= unit || ofB->high - highB >= unit)
        return {};
    return joined(forEachGroup(op, groupPartOf(a, highA), groupPartOf(b, highB)),
                  forEachItem(op, {a.constant - highA, nullptr, a.ofItem},
                              {b.constant - highB, nullptr, b.ofItem}));
}

Spread SpreadArithmetic::apply(Operator op, const Spread& a, const Spread& b, const Crowd& crowd)
{
    if (!a.isKnown() || !b.isKnown())
        return {};
    if (a.isUniform() && b.isUniform())
        return {single(op, a.constant, b.constant)};
    if (op == Operator::Add || op == Operator::Subtract)
        return sum(op, a, b);
    if (op == Operator::Multiply && (a.isUniform() || b.isUniform()))
        return a.isUniform() ? scaled(b, a.constant) : scaled(a, b.constant);
    if (op == Operator::Left && b.isUniform())
        return apply(Operator::Multiply, a, {powerOfTwo(b.constant)}, crowd);
    if (a.ofGroup == nullptr && b.ofGroup == nullptr)
        return forEachItem(op, a, b);
    if (!a.ofItem && !b.ofItem)
        return forEachGroup(op, a, b);
    if (op == Operator::And || op == Operator::Or || op == Operator::Xor)
        return bitwise(op, a, b, crowd);
    if (!b.isUniform())
        return {};
    return op == Operator::Right ? divided(Operator::Divide, a, powerOfTwo(b.constant), crowd)
                                 : divided(op, a, b.constant, crowd);
}

std::optional<Bounds> SpreadArithmetic::boundsOf(const Spread& value, const Crowd& crowd)
{
    if (!value.isKnown())
        return std::nullopt;
    if (!value.ofItem)
        return looseBoundsOf(value);
    effort_.spendOnTerms(items_ / 2);
    Bounds items{INT64_MAX, INT64_MIN};
    for (std::size_t item = 0; item < crowd.size(); ++item)
        if (const Term term = value.ofItem->values[item]; crowd[item] != Presence::Absent)
            items = {std::min(items.low, term), std::max(items.high, term)};
    if (items.low == unknownTerm || items.low > items.high)
        return std::nullopt;
    const Bounds rest = looseBoundsOf(groupPartOf(value, value.constant));
    return Bounds{items.low + rest.low, items.high + rest.high};
}

bool SpreadArithmetic::isWithin(const Spread& value, const Bounds& limits, const Crowd& crowd)
{
    if (value.isKnown() && (!value.ofItem || !value.ofItem->hasUnknown) &&
        looseBoundsOf(value).isWithin(limits))
        return true;
    const std::optional<Bounds> bounds = boundsOf(value, crowd);
    return bounds && bounds->isWithin(limits);
}

Spread SpreadArithmetic::fitted(const Spread& value, const Bounds& type, bool wraps,
                                const Crowd& crowd)
{
    if (!value.isKnown() || looseBoundsOf(value).isWithin(type))
        return value;
    const Term period = type.high - type.low + 1;
    const auto excessOf = [&](Term term) { return floorOf(term - type.low, period); };
    if (value.ofGroup == nullptr) {
        const auto fit = [&](std::size_t item) {
            const Term term = value.at(item);
            return term != unknownTerm && (wraps || excessOf(term) == 0) ? term - excessOf(term)
                                                                         : unknownTerm;
        };
        return value.ofItem ? mapItems(fit) : Spread{fit(0)};
    }
    const std::optional<Bounds> bounds = boundsOf(value, crowd);
    if (bounds && bounds->isWithin(type))
        return value;
    if (!bounds || !wraps)
        return {};
    const Term excess = excessOf(bounds->low);
    if (excess == excessOf(bounds->high))
        return apply(Operator::Subtract, value, {excess}, crowd);
    // For the sake of its parting, after which the groups on one side all wrap alike.
    if (excessOf(bounds->high) == excess + period)
        isNegative(apply(Operator::Subtract, value, {type.high + 1 + excess}, crowd), crowd);
    return {};
}

Spread SpreadArithmetic::test(const Spread& value, bool wantsZero, const Crowd& crowd)
{
    if (!value.isKnown())
        return {};
    const bool isWhole = !value.ofItem || !value.ofItem->hasUnknown;
    const auto verdictOn = [&](const Bounds& bounds) -> Term {
        if (bounds.high < 0 || bounds.low > 0 || (bounds.low == 0 && !wantsZero))
            return bounds.high < 0 && !wantsZero ? 1 : 0;
        return bounds.low == bounds.high ? 1 : unknownTerm;
    };
    if (const Term verdict = verdictOn(looseBoundsOf(value)); isWhole && verdict != unknownTerm)
        return {verdict};
    if (value.ofGroup == nullptr)
        return mapItems([&](std::size_t item) {
            const Term term = value.at(item);
            return term == unknownTerm ? term : verdictOn({term, term});
        });
    const std::optional<Bounds> items = boundsOf(itemPartOf(value), crowd);
    // A group in which work-items disagree goes with those that have the very same values.
    const auto keyOf = [&](Term term) {
        const Term verdict = verdictOn({items->low + term, items->high + term});
        return verdict == unknownTerm ? term : INT64_MAX - verdict;
    };
    return items && partBy(*value.ofGroup, keyOf) ? Spread{verdictOn(*items)} : Spread();
}

Spread SpreadArithmetic::merged(const Spread& a, const Crowd& withA, const Spread& b,
                                const Crowd& withB)
{
    if (a == b || (!a.isKnown() && !b.isKnown()))
        return a;
    const Terms* groups = a.isKnown() ? a.ofGroup : b.ofGroup;
    const Spread items = mapItems([&](std::size_t item) {
        const Term ofA = a.at(item);
        const Term ofB = b.ofGroup == groups ? b.at(item) : unknownTerm;
        if (withA[item] == Presence::Absent || withB[item] == Presence::Absent)
            return limited(withA[item] == Presence::Absent ? ofB : ofA);
        return ofA == ofB ? limited(ofA) : unknownTerm;
    });
    return joined({0, groups}, items);
}

} // namespace clyde::frontend
