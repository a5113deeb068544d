#include "frontend/rehearsal/shared_use.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace clyde::frontend {
namespace {

constexpr std::uint16_t manyItems = UINT16_MAX;

unsigned conflictsOf(Touch::Kind kind)
{
    return (Touch::Read | Touch::Write | Touch::Atomic) & (kind == Touch::Write ? ~0U : ~kind);
}

class BitRow {
public:
    explicit BitRow(Term size) : words_(static_cast<std::size_t>(size / 64 + 1)) {}

    /// Returns whether any of them was set before.
    bool visit(Term begin, Term end, bool sets)
    {
        bool wasSet = false;
        for (; begin < end; begin = (begin | 63) + 1) {
            const Term count = std::min(end - begin, 64 - begin % 64);
            const std::uint64_t mask = UINT64_MAX >> (64 - count) << (begin % 64);
            std::uint64_t& word = words_[static_cast<std::size_t>(begin / 64)];
            wasSet = wasSet || (word & mask) != 0;
            word |= sets ? mask : 0;
        }
        return wasSet;
    }

private:
    std::vector<std::uint64_t> words_;
};

/// Those of accesses that only read, and only outside all that is written.
void dropIdleReads(std::vector<GroupUses>& classes)
{
    const auto writes = [](const GroupUses& uses) {
        return std::ranges::any_of(uses.runs, &GroupUses::Run::isWritten);
    };
    const auto spanOf = [](const GroupUses& uses) {
        const auto [least, most] = std::ranges::minmax(uses.shifts);
        return Bounds{uses.runs.front().begin + least, uses.runs.back().end + most};
    };
    std::erase_if(classes, [](const GroupUses& uses) { return uses.runs.empty(); });
    Bounds written{largestTerm, 0};
    for (const GroupUses& uses : classes)
        if (writes(uses))
            written = {std::min(written.low, spanOf(uses).low),
                       std::max(written.high, spanOf(uses).high)};
    std::erase_if(classes, [&](const GroupUses& uses) {
        return !writes(uses) &&
               (spanOf(uses).high <= written.low || spanOf(uses).low >= written.high);
    });
}

/// For groups whose bytes interleave, as tiles do.
bool areApartInDetail(const std::vector<GroupUses>& classes, Term end, Effort& effort)
{
    constexpr std::uint64_t mostRuns = 1U << 24U;
    constexpr Term mostBits = Term{1} << 29U;
    std::uint64_t bits = 0;
    std::uint64_t runs = 0;
    for (const GroupUses& uses : classes) {
        runs += uses.runs.size() * uses.shifts.size();
        for (const GroupUses::Run& run : uses.runs)
            bits |= static_cast<std::uint64_t>(run.begin | run.end);
        for (const Term shift : uses.shifts)
            bits |= static_cast<std::uint64_t>(shift);
    }
    const int unit = std::countr_zero(bits);
    if (runs > mostRuns || end >> unit > mostBits)
        return false;
    effort.spendOnTerms(2 * runs);
    BitRow touched(end >> unit);
    BitRow written(end >> unit);
    for (const GroupUses& uses : classes) {
        for (const Term shift : uses.shifts) {
            for (const GroupUses::Run& run : uses.runs) {
                const Term first = (run.begin + shift) >> unit;
                const Term last = (run.end + shift) >> unit;
                if (written.visit(first, last, run.isWritten) ||
                    (touched.visit(first, last, true) && run.isWritten))
                    return false;
            }
        }
    }
    return true;
}

} // namespace

bool areApart(std::vector<GroupUses> classes, Effort& effort)
{
    dropIdleReads(classes);
    std::vector<std::pair<Term, Term>> spans;
    Term end = 0;
    for (const GroupUses& uses : classes) {
        for (const Term shift : uses.shifts) {
            spans.emplace_back(uses.runs.front().begin + shift, uses.runs.back().end + shift);
            end = std::max(end, spans.back().second);
        }
    }
    effort.spendOnTerms(4 * spans.size());
    if (!std::ranges::is_sorted(spans))
        std::ranges::sort(spans);
    const auto overlap = [](const auto& a, const auto& b) { return a.second > b.first; };
    return std::ranges::adjacent_find(spans, overlap) == spans.end() ||
           areApartInDetail(classes, end, effort);
}

SharedUse::Cell& SharedUse::cellAt(Term index)
{
    if (const Term page = index / cellsOfPage; page != lastPage_.first) {
        const auto [entry, isNew] = pages_.try_emplace(page);
        effort_.steps += isNew ? 16 : 0;
        lastPage_ = {page, &entry->second};
    }
    return (*lastPage_.second)[static_cast<std::size_t>(index % cellsOfPage)];
}

void SharedUse::refineFor(std::uint64_t bits)
{
    const int finer = cellShift_ - std::countr_zero(bits);
    if (finer <= 0)
        return;
    cellShift_ -= finer;
    lastPage_ = {-1, nullptr};
    for (const auto& [number, page] : std::exchange(pages_, {}))
        for (Term index = 0; index < cellsOfPage << finer; ++index)
            if (const Cell& old = page[static_cast<std::size_t>(index >> finer)]; old.interval != 0)
                cellAt((number * cellsOfPage << finer) + index) = old;
}

bool SharedUse::addCells(const Touch& touch, const Crowd& crowd)
{
    refineFor(touch.address.bits() | touch.size);
    const auto cells = static_cast<Term>(touch.size >> cellShift_);
    effort_.spendOnTerms(crowd.size() * (1 + static_cast<std::size_t>(cells)));
    const unsigned conflicts = conflictsOf(touch.kind);
    bool wasFilled = true;
    for (std::size_t item = 0; item < crowd.size(); ++item) {
        if (crowd[item] == Presence::Absent)
            continue;
        const Term first = touch.address.at(item) >> cellShift_;
        for (Term index = first; index < first + cells; ++index) {
            Cell& cell = cellAt(index);
            if (std::exchange(cell.interval, touch.interval) != touch.interval) {
                cell.item = static_cast<std::uint16_t>(item);
                cell.kindsNow = 0;
            } else if (cell.item != item) {
                mayRace_ = mayRace_ || (cell.kindsNow & conflicts) != 0;
                cell.item = manyItems;
            }
            cell.kindsNow |= touch.kind;
            cell.kindsEver |= touch.kind;
            wasFilled = wasFilled && cell.isFilled;
            if (touch.fills && !cell.isFilled && crowd[item] == Presence::Surely) {
                cell.isFilled = true;
                filledBytes_ += std::uint64_t{1} << cellShift_;
            }
        }
    }
    return wasFilled;
}

bool SharedUse::add(const Touch& touch, const Crowd& crowd)
{
    if (mayRace_)
        return false;
    if (std::exchange(interval_, touch.interval) != touch.interval)
        kindsNow_ = looseKindsNow_ = 0;
    if (touch.address.isKnown() && !ofGroup_)
        ofGroup_ = touch.address.ofGroup;
    const bool isLoose = !touch.address.isKnown() || ofGroup_ != touch.address.ofGroup;
    kindsNow_ |= touch.kind;
    mayRace_ = ((isLoose ? kindsNow_ : looseKindsNow_) & conflictsOf(touch.kind)) != 0;
    if (!isLoose)
        return addCells(touch, crowd);
    looseKindsNow_ |= touch.kind;
    return filledBytes_ == size_;
}

GroupUses SharedUse::usesOf(std::size_t groups) const
{
    const Terms* shifts = ofGroup_.value_or(nullptr);
    GroupUses uses{.shifts = shifts != nullptr ? shifts->values : std::vector<Term>(groups)};
    std::map<Term, const Page*> inOrder;
    for (const auto& [number, page] : pages_)
        inOrder.emplace(number, &page);
    for (const auto& [number, page] : inOrder) {
        Term at = number * cellsOfPage << cellShift_;
        for (const Cell& cell : *page) {
            const Term begin = std::exchange(at, at + (Term{1} << cellShift_));
            const bool isWritten = cell.kindsEver != Touch::Read;
            if (cell.kindsEver == 0)
                continue;
            if (uses.runs.empty() || uses.runs.back().end != begin ||
                uses.runs.back().isWritten != isWritten)
                uses.runs.push_back({begin, begin, isWritten});
            uses.runs.back().end = at;
        }
    }
    return uses;
}

} // namespace clyde::frontend
