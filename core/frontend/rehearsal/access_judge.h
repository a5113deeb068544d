#pragma once

#include "frontend/rehearsal/group_numbers.h"
#include "frontend/rehearsal/scene.h"
#include "frontend/rehearsal/script.h"
#include "frontend/rehearsal/shared_use.h"

namespace clyde::frontend {

/// What a rehearsal could not rule out. An access is known by its target.
struct Doubts {
    /// Pointers and indices.
    std::set<std::pair<Proofs::Claim, const Node*>> outside;
    std::set<const Node*> unknownResults;
    /// It is not known which object they touch.
    std::set<const Node*> lost;
    std::set<const Node*> readingUnwritten;
    /// Reads, each with local memory that it finds written unless that has a race.
    std::set<std::pair<const Node*, const Variable*>> readingLocal;
    std::set<const Variable*> racing;
};

/// Looks at each access and each barrier that one class of groups comes to.
class AccessJudge {
public:
    AccessJudge(const Script& script, const Grouping& grouping, GroupNumbers& numbers,
                Effort& effort, Doubts& doubts)
        : script_(script), numbers_(numbers), effort_(effort), doubts_(doubts),
          knowsGroups_(grouping.isTheLaunchs), barriersOrder_(knowsGroups_)
    {
    }

    /// `operands` has the latest value of each expression, by `Node::id`.
    void judge(const Access& access, const std::vector<Held>& operands, Scene& scene);
    /// An operation whose result is known has neither overflowed nor divided by 0.
    void judgeResult(const Node& operation, const Spread& result, const Crowd& crowd);
    void passBarrier(const Node& barrier, const Crowd& crowd);

    /// In a buffer, accesses that move in different ways from group to group are kept apart, as if
    /// other groups made them.
    using Uses = std::map<std::pair<const Variable*, const Terms*>, SharedUse>;
    const Uses& uses() const { return uses_; }
    /// Nothing for a kernel's pointer itself, since that stands for its buffer.
    static Held addressOf(const Variable* variable);

private:
    Term sizeOf(const Variable& object) const;
    void touchShared(const Access& access, const Variable& object, Touch touch, const Crowd& crowd);
    bool touchPrivate(const Access& access, const Variable& object, const Touch& touch,
                      Scene& scene);

    const Script& script_;
    GroupNumbers& numbers_;
    Effort& effort_;
    Doubts& doubts_;
    Uses uses_;
    bool knowsGroups_;
    /// Not after one that some work-items may have skipped.
    bool barriersOrder_;
    std::uint32_t localInterval_ = 1;
    std::uint32_t globalInterval_ = 1;
};

} // namespace clyde::frontend
