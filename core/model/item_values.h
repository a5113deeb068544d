#pragma once

#include "model/finding.h"
#include "model/type.h"

// What an extra run finds out about every work-item of a step. They are numbered x fastest.

namespace clyde {

inline std::uint64_t numberOf(const Size3& item, const Size3& global)
{
    return (item[2] * global[1] + item[1]) * global[0] + item[0];
}

inline Size3 itemNumbered(std::uint64_t number, const Size3& global)
{
    return {number % global[0], number / global[0] % global[1], number / global[0] / global[1]};
}

struct Probe {
    /// The file is the launch's source if empty.
    Location line;
    std::string expression;
    /// From 1; 0 takes the last.
    std::uint64_t visit = 0;
    /// As the user wrote it.
    std::string name;
};

/// Takes `first`, `last` or a number from 1, and refuses all else.
std::uint64_t visitNamed(std::string_view name);

struct ProbedValues {
    Probe probe;
    unsigned step = 0;
    NDRange range;
    Type type;
    /// For each work-item: twice the number of its visits, plus 1 if the expression failed in the
    /// one that counts; and then a word for each lane.
    std::vector<std::uint64_t> words;

    /// The expression divides by zero or reads out of bounds there, and so has no value.
    bool fails(std::uint64_t item) const { return words[item * (1 + type.count)] % 2 == 1; }
    bool has(std::uint64_t item) const
    {
        return words[item * (1 + type.count)] / 2 >= std::max<std::uint64_t>(probe.visit, 1) &&
               !fails(item);
    }
    /// As the kernel sees it, with the launch's offset.
    std::string idTextOf(std::uint64_t item) const;
    Number at(std::uint64_t item, std::uint64_t lane) const
    {
        return loadNumber(
            reinterpret_cast<const std::byte*>(&words[item * (1 + type.count) + 1 + lane]),
            type.scalar);
    }
    std::vector<Number> lanesAt(std::uint64_t item) const;
    std::string textAt(std::uint64_t item) const;
};

/// The work-items that have a finding of one kind at one place.
struct FailingItems {
    FindingKind kind = FindingKind::Assertion;
    Location where;
    unsigned step = 0;
    NDRange range;
    /// One for each work-item.
    std::vector<std::uint64_t> bits;

    std::uint64_t count() const;
    /// The first and the last number of each unbroken run.
    std::vector<std::array<std::uint64_t, 2>> runs() const;
    /// "0 to 3, 63", or with more dimensions a line like "x 0, 63; y 1 to 62" for equal rows.
    std::vector<std::string> describe(std::size_t mostLines) const;
};

} // namespace clyde
