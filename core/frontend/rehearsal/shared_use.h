#pragma once

#include "frontend/rehearsal/spread.h"

#include <array>
#include <unordered_map>

// What the work-items of a rehearsal do to one buffer, or to one object in local memory.
namespace clyde::frontend {

struct Touch {
    enum Kind : std::uint8_t { Read = 1, Write = 2, Atomic = 4 };

    /// Unknown if it may lie anywhere in the object.
    Spread address;
    std::uint64_t size = 0;
    Kind kind = Read;
    /// It gives all of its bytes a value, in each work-item that surely makes it.
    bool fills = false;
    /// Counts the barriers that order this memory, from 1.
    std::uint32_t interval = 1;
};

/// The bytes that each of some groups touches.
struct GroupUses {
    struct Run {
        Term begin = 0;
        Term end = 0;
        bool isWritten = false;
    };

    /// In order.
    std::vector<Run> runs;
    /// How far they are moved in each group.
    std::vector<Term> shifts;
};

/// Whether no group touches what another writes.
bool areApart(std::vector<GroupUses> classes, Effort& effort);

/// Within each group of one class.
class SharedUse {
public:
    SharedUse(std::uint64_t size, Effort& effort) : size_(size), effort_(effort) {}

    /// Returns whether all of its bytes had been filled.
    bool add(const Touch& touch, const Crowd& crowd);
    bool mayRace() const { return mayRace_; }
    /// Without the accesses that may lie anywhere.
    GroupUses usesOf(std::size_t groups) const;

private:
    struct Cell {
        std::uint32_t interval = 0;
        /// The only one to touch it in that interval, if there is just one.
        std::uint16_t item = 0;
        std::uint8_t kindsNow = 0;
        std::uint8_t kindsEver : 7 = 0;
        bool isFilled : 1 = false;
    };
    static constexpr Term cellsOfPage = 32;
    using Page = std::array<Cell, cellsOfPage>;

    Cell& cellAt(Term index);
    void refineFor(std::uint64_t bits);
    bool addCells(const Touch& touch, const Crowd& crowd);

    std::uint64_t size_;
    Effort& effort_;
    bool mayRace_ = false;
    /// Those of every address that has cells.
    std::optional<const Terms*> ofGroup_;
    /// Each cell stands for 2 to this power bytes.
    int cellShift_ = 6;
    std::unordered_map<Term, Page> pages_;
    std::pair<Term, Page*> lastPage_{-1, nullptr};
    std::uint64_t filledBytes_ = 0;
    /// Of all accesses in the latest interval, and of those that may lie anywhere.
    std::uint32_t interval_ = 0;
    unsigned kindsNow_ = 0;
    unsigned looseKindsNow_ = 0;
};

} // namespace clyde::frontend
