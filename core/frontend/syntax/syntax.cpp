#include "frontend/syntax/syntax.h"

#include <algorithm>
#include <map>
#include <set>

namespace clyde::frontend {

std::string_view qualifierOf(Space space)
{
    static const std::map<Space, std::string_view> names{{Space::Private, "__private "},
                                                         {Space::Global, "__global "},
                                                         {Space::Local, "__local "},
                                                         {Space::Constant, "__constant "},
                                                         {Space::Generic, ""}};
    return names.at(space);
}

bool Node::isComparison() const
{
    return kind == Kind::Binary &&
           (op == "<" || op == ">" || op == "<=" || op == ">=" || op == "==" || op == "!=");
}

const Function* Program::kernelNamed(std::string_view name) const
{
    const auto found = std::ranges::find_if(functions, [&](const Function& function) {
        return function.kernel && function.name == name;
    });
    return found == functions.end() ? nullptr : &*found;
}

std::string_view Program::textOf(const Node& node) const
{
    return std::string_view(text).substr(node.begin, node.end - node.begin);
}

const Node& withoutParens(const Node& node)
{
    return node.kind == Node::Kind::Paren ? withoutParens(node.child(0)) : node;
}

const Node& asWritten(const Node& node)
{
    return node.kind == Node::Kind::Paren || node.is(Node::Kind::Cast, "")
               ? asWritten(node.child(0))
               : node;
}

const Node* parentBeyondParens(const Node& node)
{
    const Node* parent = node.parent;
    while (parent != nullptr && parent->kind == Node::Kind::Paren)
        parent = parent->parent;
    return parent;
}

const Variable* variableOf(const Node& node)
{
    const Node& written = asWritten(node);
    if (written.kind == Node::Kind::Load)
        return variableOf(written.child(0));
    return written.kind == Node::Kind::Variable ? written.variable : nullptr;
}

bool isInside(const Node& node, const Node& ancestor)
{
    return &node == &ancestor || (node.parent != nullptr && isInside(*node.parent, ancestor));
}

const Function& outermostOf(const Function& function)
{
    return function.enclosing != nullptr ? outermostOf(*function.enclosing) : function;
}

bool isStatement(const Node& node)
{
    const Node* parent = node.parent;
    if (parent == nullptr || node.kind == Node::Kind::Block || node.kind == Node::Kind::Case ||
        node.kind == Node::Kind::Label || node.kind == Node::Kind::Empty)
        return false;
    if (parent->kind == Node::Kind::For)
        return &node == &parent->child(3);
    const bool chooses =
        parent->kind == Node::Kind::If || parent->kind == Node::Kind::Switch || parent->isLoop();
    return chooses ? &node != conditionOf(*parent)
                   : parent->kind == Node::Kind::Block || parent->kind == Node::Kind::Case ||
                         parent->kind == Node::Kind::Label;
}

bool needsKernelScope(const Node& node)
{
    return node.kind == Node::Kind::Declarator &&
           (node.variable->type->space != Space::Private ||
            node.variable->type->kind == ExpressionType::Kind::Sampler);
}

const Node* conditionOf(const Node& statement)
{
    if (statement.kind != Node::Kind::If && statement.kind != Node::Kind::Switch &&
        !statement.isLoop())
        return nullptr;
    const Node& condition = statement.child(
        statement.kind == Node::Kind::For || statement.kind == Node::Kind::Do ? 1 : 0);
    return condition.kind == Node::Kind::Empty ? nullptr : &condition;
}

const Node* targetOf(const Node& jump)
{
    const bool breaks = jump.kind == Node::Kind::Break;
    const Node* target = breaks || jump.kind == Node::Kind::Continue ? jump.parent : nullptr;
    while (target != nullptr && !target->isLoop() &&
           (target->kind != Node::Kind::Switch || !breaks))
        target = target->parent;
    return target;
}

void forEachNode(const Node& root, const std::function<void(const Node&)>& visit)
{
    visit(root);
    for (const Node* child : root.children)
        forEachNode(*child, visit);
}

bool anyNode(const Node& root, const std::function<bool(const Node&)>& test)
{
    return test(root) || std::ranges::any_of(root.children, [&](const Node* child) {
               return anyNode(*child, test);
           });
}

std::vector<const Function*> reachableFrom(std::vector<const Function*> roots)
{
    std::vector<const Function*> reached;
    std::set<const Function*> seen;
    for (std::size_t i = 0; i < roots.size(); ++i) {
        if (!seen.insert(roots[i]).second)
            continue;
        reached.push_back(roots[i]);
        for (const Node* call : reached.back()->calls)
            roots.push_back(call->callee);
    }
    return reached;
}

} // namespace clyde::frontend
