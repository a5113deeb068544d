#pragma once

#include "checks/uninit/unset_flow.h"
#include "checks/uninit/unset_table.h"
#include "frontend/instrument/item_state.h"

// Where the marks of each object lie, and how an access finds them.
//
// A private variable has an array of marks beside it. A pointer finds marks through the work-item's
// state, which has the address and the size of each object, and a pointer to its marks.
namespace clyde::frontend {

class MarkedMemory {
public:
    /// The marks of one object that an access may touch. All are expressions.
    struct Place {
        unsigned object = 0;
        /// As in the names of the device's functions.
        std::string_view space;
        std::string marks;
        /// The byte in the object.
        std::string at;
        std::string limit;
        /// Empty if the access always lies in it.
        std::string isInside;

        /// `__clyde_VERB_SPACE` for `size` bytes from `offset` on. It ends with a comma.
        std::string call(std::string_view verb, std::uint64_t offset, std::uint64_t size,
                         const std::string& last) const;
    };

    MarkedMemory(Rewriting& rewriting, const UnsetFlow& flow);

    bool isMarked(const Variable& object) const { return numbers_.contains(&object); }
    /// Hoists the access's operands if it has any.
    std::vector<Place> placesOf(const Access& access);
    /// Of a private variable, in its own function.
    Place placeOf(const Variable& variable) const;
    unsigned markOf(const Variable& variable);
    /// Says that marks are copied or tested in pieces of this size or offset.
    void keepApart(std::uint64_t bytes) { boundaries_ |= bytes; }

    /// Call after the last of the others.
    UnsetTable finish();

private:
    std::vector<Place> placesOfPixel(const Access& access);
    std::string offsetInVariable(const Access& access);
    std::string registration(const Variable& object, const std::string& address) const;
    void watchAddress(const Node& node);
    std::uint64_t sizeOf(const Variable& local) const;
    std::uint64_t localWordsOf(const Variable& local, std::uint64_t granule) const;
    GroupMemory localMarksFor(std::uint64_t granule) const;
    std::vector<const Variable*> localsOf(const Function& kernel) const;
    KernelFrame frameOf(const Function& kernel, const GroupMemory& localMarks);
    std::uint64_t granule() const { return boundaries_ & -boundaries_; }

    Rewriting& rewriting_;
    Edits& edits_;
    const UnsetFlow& flow_;
    std::vector<const Variable*> objects_;
    std::map<const Variable*, unsigned> numbers_;
    std::map<const Variable*, unsigned> marks_;
    /// For each private variable, the marked ones that one pointer may reach too.
    std::map<const Variable*, std::set<const Variable*>> neighbours_;
    /// Whether local marks fit however small the granule turns out.
    bool hasRoom_ = true;
    std::uint64_t boundaries_ = 16;
    UnsetTable table_;
};

} // namespace clyde::frontend
