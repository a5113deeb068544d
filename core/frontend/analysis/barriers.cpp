#include "frontend/analysis/barriers.h"

#include <algorithm>
#include <utility>

namespace clyde::frontend {

using Kind = Node::Kind;

bool isBarrier(const Node& node)
{
    return node.calls(Role::Barrier) && node.builtin.party == Party::Group &&
           !node.children.empty();
}

std::optional<bool> fences(const Node& barrier, Space space)
{
    // The values of CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE in Clang's header.
    const Integer flag = space == Space::Local ? 1 : 2;
    const std::optional<Integer>& flags = barrier.child(0).integer;
    return flags ? std::optional((*flags & flag) != 0) : std::nullopt;
}

std::set<const Node*> nodesAround(const std::vector<const Function*>& functions,
                                  const std::function<bool(const Node&)>& test)
{
    std::set<const Node*> around;
    const auto mark = [&](const Node& node) {
        if (test(node) || (node.callee != nullptr && around.contains(node.callee->body)))
            for (const Node* outer = &node; outer != nullptr && around.insert(outer).second;)
                outer = outer->parent;
    };
    for (std::size_t known = SIZE_MAX; std::exchange(known, around.size()) != around.size();)
        for (const Function* function : functions)
            forEachNode(*function->body, mark);
    return around;
}

/// One call of one function. No starts means that the place is not reached.
class BarrierIntervals::Walk {
public:
    static Starts through(BarrierIntervals& intervals, const Function& function,
                          const Starts& before)
    {
        const auto [known, isNew] = intervals.afterCalls_.try_emplace({&function, before}, before);
        if (isNew) {
            Walk walk(intervals);
            const Starts atEnd = walk.statement(*function.body, before);
            known->second = joined(atEnd, walk.returned_);
        }
        return known->second;
    }

private:
    explicit Walk(BarrierIntervals& intervals) : intervals_(intervals) {}

    static Starts joined(Starts a, const Starts& b)
    {
        a.insert(b.begin(), b.end());
        return a;
    }

    Starts call(const Node& node, Starts now)
    {
        if (node.callee != nullptr)
            return through(intervals_, *node.callee, now);
        if (!isBarrier(node) || now.empty())
            return now;
        return fences(node, Space::Local).value_or(false) ? Starts{&node} : joined(now, {&node});
    }

    /// Inside an expression, any call may come before any access, or not be made at all.
    Starts expression(const Node& root, Starts now)
    {
        const bool isPlainCall = root.kind == Kind::Call;
        for (std::size_t known = 0; std::exchange(known, now.size()) != now.size();)
            forEachNode(root, [&](const Node& node) {
                if (node.kind == Kind::Call && &node != &root)
                    now = joined(now, call(node, now));
            });
        forEachNode(root, [&](const Node& node) {
            if (node.kind == Kind::Load || node.kind == Kind::Call || node.isWrite())
                intervals_.starts_[&node].insert(now.begin(), now.end());
            // A statement inside an expression can jump out of it.
            intervals_.hasGoto_ = intervals_.hasGoto_ || node.type == nullptr;
        });
        return isPlainCall ? call(root, now) : now;
    }

    Starts loop(const Node& node, Starts head)
    {
        const Starts outerBroken = std::exchange(broken_, {});
        const Starts outerContinued = std::exchange(continued_, {});
        const bool isFor = node.kind == Kind::For;
        const Node& body = node.child(node.kind == Kind::Do ? 0 : node.children.size() - 1);
        const Node& test = node.child(node.kind == Kind::While ? 0 : 1);
        if (isFor)
            head = statement(node.child(0), head);
        for (std::size_t known = SIZE_MAX; std::exchange(known, head.size()) != head.size();) {
            Starts now = node.kind == Kind::Do ? head : statement(test, head);
            broken_ = joined(broken_, now);
            now = statement(body, now);
            now = joined(now, continued_);
            if (node.kind != Kind::While)
                now = statement(isFor ? node.child(2) : test, now);
            head = joined(head, now);
        }
        continued_ = outerContinued;
        return std::exchange(broken_, outerBroken);
    }

    Starts choose(const Node& node, const Starts& before)
    {
        const Starts tested = statement(node.child(0), before);
        if (node.kind == Kind::If)
            return joined(statement(node.child(1), tested),
                          node.children.size() > 2 ? statement(node.child(2), tested) : tested);
        const Starts outerSwitched = std::exchange(switched_, tested);
        const Starts outerBroken = std::exchange(broken_, tested);
        const Starts after = statement(node.child(1), {});
        switched_ = outerSwitched;
        return joined(after, std::exchange(broken_, outerBroken));
    }

    Starts statement(const Node& node, Starts now)
    {
        if (node.type != nullptr)
            return expression(node, now);
        if (node.isLoop())
            return loop(node, now);
        if (node.kind == Kind::If || node.kind == Kind::Switch)
            return choose(node, now);
        if (node.kind == Kind::Case)
            now = joined(now, switched_);
        intervals_.hasGoto_ = intervals_.hasGoto_ || node.kind == Kind::Goto;
        for (const Node* child : node.children)
            now = statement(*child, now);
        if (node.kind != Kind::Break && node.kind != Kind::Continue && node.kind != Kind::Return)
            return now;
        (node.kind == Kind::Break ? broken_ : (node.kind == Kind::Return ? returned_ : continued_))
            .merge(now);
        return {};
    }

    BarrierIntervals& intervals_;
    Starts broken_;
    Starts continued_;
    Starts switched_;
    Starts returned_;
};

BarrierIntervals::BarrierIntervals(const std::vector<const Function*>& kernels)
{
    for (const Function* kernel : kernels)
        Walk::through(*this, *kernel, {nullptr});
}

bool BarrierIntervals::mayShareInterval(const Node& a, const Node& b) const
{
    if (hasGoto_ || !starts_.contains(&a) || !starts_.contains(&b))
        return true;
    const Starts& ofB = starts_.at(&b);
    return std::ranges::any_of(starts_.at(&a),
                               [&](const Node* start) { return ofB.contains(start); });
}

} // namespace clyde::frontend
