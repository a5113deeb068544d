#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

// The arithmetic of a rehearsal: on one integer's values in all work-items of many groups at once.
//
// Such a value is kept as a constant, plus a term for each group, plus a term for each local id. So
// it takes as long as the groups and one group's work-items together, not their product. A result
// that is no such sum is unknown.
namespace clyde::frontend {

using Term = std::int64_t;

/// No known value is further from 0, so that sums of a few never wrap.
constexpr Term largestTerm = Term{1} << 56U;
constexpr Term unknownTerm = INT64_MIN;

struct Terms {
    std::vector<Term> values;
    /// Of the known ones.
    Term low = largestTerm;
    Term high = -largestTerm;
    /// Those that any of them has.
    std::uint64_t bits = 0;
    bool hasUnknown = false;

    explicit Terms(std::vector<Term> all);
};

struct Spread {
    Term constant = unknownTerm;
    /// Its first term is 0, and none is unknown. Equal ones are the same object.
    const Terms* ofGroup = nullptr;
    std::shared_ptr<const Terms> ofItem;

    bool isKnown() const { return constant != unknownTerm; }
    bool isUniform() const { return isKnown() && ofGroup == nullptr && !ofItem; }
    /// Its value in the first group.
    Term at(std::size_t item) const
    {
        const Term own = ofItem ? ofItem->values[item] : 0;
        return own == unknownTerm || !isKnown() ? unknownTerm : constant + own;
    }
    /// 0 below the largest power of two that divides every value.
    std::uint64_t bits() const;
    bool operator==(const Spread&) const = default;
};

/// Whether a work-item comes to some place in the program.
enum class Presence : std::uint8_t { Absent, Perhaps, Surely };
/// By local id. Values mean nothing for those that are absent.
using Crowd = std::vector<Presence>;

struct Bounds {
    Term low = 0;
    Term high = 0;

    bool isWithin(const Bounds& other) const { return low >= other.low && high <= other.high; }
};

/// Limits the time that a rehearsal takes. It counts work, so that every run proves the same.
struct Effort {
    std::uint64_t steps = 0;
    /// How many more times groups may be parted.
    std::size_t partings = 0;

    /// For a plain loop over so many terms.
    void spendOnTerms(std::size_t count) { steps += 1 + count / 8; }
};

/// Thrown where groups go different ways: each class must be rehearsed by itself.
struct Parting {
    /// Each group's class, counted from 0.
    std::vector<std::size_t> classOf;
};

enum class Operator { Add, Subtract, Multiply, Divide, Remainder, Left, Right, And, Or, Xor };

/// For one class of groups. What takes a crowd may throw `Parting`.
class SpreadArithmetic {
public:
    SpreadArithmetic(std::size_t groups, std::size_t items, Effort& effort)
        : groups_(groups), items_(items), effort_(effort)
    {
    }

    Spread ofGroups(std::vector<Term> values);
    Spread ofItems(std::vector<Term> values);

    /// Exact, as if types had no limits.
    Spread apply(Operator op, const Spread& a, const Spread& b, const Crowd& crowd);
    /// A value outside `type` wraps into it, or else is unknown.
    Spread fitted(const Spread& value, const Bounds& type, bool wraps, const Crowd& crowd);
    /// These give 1 or 0, the same in every group.
    Spread isNegative(const Spread& value, const Crowd& crowd) { return test(value, false, crowd); }
    Spread isZero(const Spread& value, const Crowd& crowd) { return test(value, true, crowd); }
    /// Each work-item's value, after two ways have joined.
    Spread merged(const Spread& a, const Crowd& withA, const Spread& b, const Crowd& withB);

    /// Nothing if it is unknown for any of the crowd.
    std::optional<Bounds> boundsOf(const Spread& value, const Crowd& crowd);
    bool isWithin(const Spread& value, const Bounds& limits, const Crowd& crowd);

private:
    template <typename Function>
    Spread mapItems(Function function);
    Spread forEachItem(Operator op, const Spread& a, const Spread& b);
    Spread forEachGroup(Operator op, const Spread& a, const Spread& b);
    Spread sum(Operator op, const Spread& a, const Spread& b);
    Spread scaled(const Spread& value, Term factor);
    Spread divided(Operator op, const Spread& value, Term divisor, const Crowd& crowd);
    Spread bitwise(Operator op, const Spread& a, const Spread& b, const Crowd& crowd);
    Spread test(const Spread& value, bool wantsZero, const Crowd& crowd);
    /// Parts the groups by what `keyOf` gives for their terms. Else returns whether all keys are
    /// equal.
    template <typename Function>
    bool partBy(const Terms& terms, Function keyOf);

    std::size_t groups_;
    std::size_t items_;
    Effort& effort_;
    std::multimap<std::uint64_t, Terms> termsByHash_;
    /// A loop asks for the same again in each turn.
    std::map<std::tuple<Operator, const Terms*, Term, const Terms*, Term>, Spread> known_;
    /// Each entry holds the terms that it was made from, so that their address is not used again.
    std::map<std::pair<std::shared_ptr<const Terms>, Term>, Spread> multiples_;
};

} // namespace clyde::frontend
