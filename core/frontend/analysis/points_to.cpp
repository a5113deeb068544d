#include "frontend/analysis/points_to.h"

#include <algorithm>

namespace clyde::frontend {

using Kind = Node::Kind;

class PointsTo::Search {
public:
    explicit Search(const PointsTo& flows) : flows_(flows) {}

    void followLvalue(const Node& lvalue)
    {
        if (const Node* pointer = pathTo(lvalue).pointer)
            follow(*pointer);
        else if (const Variable* root = rootVariableOf(lvalue))
            targets.objects.insert(root);
        else
            targets.isOpen = true;
    }

    void follow(const Node& node)
    {
        if (!seen_.insert(&node).second || node.integer == 0)
            return;
        if (!node.type->isPointer() && node.type->kind != ExpressionType::Kind::Image)
            return followNumber(node);
        const bool startsWithPointer = node.kind == Kind::Binary && node.child(0).type->isPointer();
        if (node.kind == Kind::Variable)
            followVariable(*node.variable);
        else if (node.kind == Kind::Decay || node.kind == Kind::AddressOf)
            followLvalue(node.child(0));
        else if (node.kind == Kind::Conditional)
            std::for_each(node.children.begin() + 1, node.children.end(),
                          [this](const Node* choice) { follow(*choice); });
        else if (node.kind == Kind::Binary)
            follow(node.child(startsWithPointer && node.op != "," ? 0 : 1));
        else if (node.callee != nullptr)
            followAll(flows_.returned_, node.callee);
        else if (node.kind == Kind::Paren || node.kind == Kind::Load || node.kind == Kind::Cast ||
                 node.isWrite())
            follow(node.child(0));
        else
            targets.isOpen = true;
    }

    Targets targets;

private:
    /// The objects that it is made from are only the likely ones.
    void followNumber(const Node& node)
    {
        targets.isOpen = true;
        if (node.kind == Kind::Variable)
            followAll(flows_.assigned_, node.variable);
        if (node.type->isInteger() && (node.kind != Kind::Load || variableOf(node) != nullptr))
            for (const Node* operand : node.children)
                if (operand->type != nullptr)
                    follow(*operand);
    }

    void followVariable(const Variable& variable)
    {
        if (variable.type->isPointer() ? !variable.isRegister : variable.original != nullptr)
            targets.isOpen = true;
        if (variable.isParameter && flows_.launched_.contains(variable.function))
            targets.objects.insert(&variable);
        followAll(flows_.assigned_, &variable);
    }

    template <typename Key>
    void followAll(const std::multimap<Key, const Node*>& sources, Key key)
    {
        for (auto [source, end] = sources.equal_range(key); source != end; ++source)
            follow(*source->second);
    }

    const PointsTo& flows_;
    std::set<const Node*> seen_;
};

PointsTo::PointsTo(const std::vector<const Function*>& launched)
    : launched_(launched.begin(), launched.end())
{
    for (const Function* function : reachableFrom(launched)) {
        forEachNode(*function->body, [&](const Node& node) {
            if (node.kind == Kind::Declarator && !node.children.empty())
                assigned_.emplace(node.variable, &node.child(0));
            else if (node.kind == Kind::Return && !node.children.empty())
                returned_.emplace(function, &node.child(0));
            else if (node.is(Kind::Assign, "=") && variableOf(node.child(0)) != nullptr)
                assigned_.emplace(variableOf(node.child(0)), &node.child(1));
            if (node.callee == nullptr)
                return;
            for (std::size_t i = 0;
                 i < std::min(node.children.size(), node.callee->parameters.size()); ++i)
                assigned_.emplace(node.callee->parameters[i], &node.child(i));
        });
    }
}

PointsTo::Targets PointsTo::of(const Node& pointer) const
{
    Search search(*this);
    search.follow(pointer);
    return search.targets;
}

PointsTo::Targets PointsTo::of(const Access& access) const
{
    return access.pointer != nullptr ? of(*access.pointer) : around(*access.target);
}

PointsTo::Targets PointsTo::around(const Node& lvalue) const
{
    Search search(*this);
    search.followLvalue(lvalue);
    return search.targets;
}

} // namespace clyde::frontend
