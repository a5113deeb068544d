#pragma once

#include "frontend/analysis/points_to.h"
#include "frontend/instrument/rewriting.h"

// Finds the values that may be unset, so that nothing else needs marks.
//
// Within a function it follows which bytes of each private variable are set on every path. Memory
// that a pointer reaches is "exposed" once some of it may be unset, and then stays so.
namespace clyde::frontend {

class UnsetFlow {
public:
    explicit UnsetFlow(const Rewriting& rewriting);

    bool mayBeUnset(const Node& value) const { return unsetValues_.contains(&value); }
    bool readsUnset(const Access& access) const
    {
        return unsetReads_.contains({access.node, access.target});
    }
    bool mayReturnUnset(const Function& function) const
    {
        return unsetResults_.contains(&function);
    }
    bool mayReturnNothing(const Function& function) const
    {
        return missingResults_.contains(&function);
    }

    /// The variables and kernels' parameters that need marks, in the order of the text.
    std::vector<const Variable*> markedObjects() const;
    /// Those that the access or the image call may touch, with or without marks.
    std::set<const Variable*> objectsOf(const Access& access) const;
    /// Whether it can touch no other.
    bool hasOneObject(const Access& access) const;
    /// What may write exposed memory unseen, which is therefore not followed.
    const std::vector<const Node*>& blindSpots() const { return blindSpots_; }
    /// The kernel's parameters that those may write.
    std::set<unsigned> unseenArguments() const;

private:
    class Walk;

    void survey(const Node& node);
    void exposeBuffers();
    void noteBlindSpot(const Node& node);
    /// With all the parameters that are ever given the same buffer.
    void addWithSharers(const Variable& object, std::set<const Variable*>& set) const;
    std::size_t countOfFacts() const;

    const Rewriting& rewriting_;
    PointsTo pointsTo_;
    /// All that a pointer of unknown origin may reach.
    std::set<const Variable*> addressed_;
    std::multimap<unsigned, const Variable*> buffers_;
    bool hasUnsetBuffer_ = false;
    std::set<const Variable*> unseen_;
    std::vector<const Node*> blindSpots_;

    std::set<const Variable*> exposed_;
    /// An unset value may be copied into them.
    std::set<const Variable*> receiving_;
    /// A pointer may store an unset value into them.
    std::set<const Variable*> spoilt_;
    std::set<const Variable*> unsetParameters_;
    std::set<const Variable*> marked_;
    std::set<const Node*> unsetValues_;
    std::set<std::pair<const Node*, const Node*>> unsetReads_;
    std::set<const Function*> unsetResults_;
    std::set<const Function*> missingResults_;
};

/// With the image as its pointer.
Access pixelAccessOf(const Node& call);
std::vector<Access> accessesOrPixelOf(const Node& node);
/// Whether the object is the memory that a kernel's parameter points to, rather than a variable.
bool isArgumentMemory(const Variable& object);
/// Unlike `spaceOf`, private for a helper's pointer parameter, which is a variable of its own.
Space homeOf(const Variable& object);
/// A kernel that is called, or a block, gets no marks with its arguments.
bool passesMarks(const Function& function);

} // namespace clyde::frontend
