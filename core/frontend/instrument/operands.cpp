#include "frontend/instrument/operands.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

constexpr std::size_t mostOperands = 12;

class OperandCapture {
public:
    OperandCapture(Rewriting& rewriting, const Node& condition)
        : rewriting_(rewriting), condition_(condition)
    {
    }

    CapturedOperands run()
    {
        findOperands(condition_);
        findVariables(condition_);
        return std::move(captured_);
    }

private:
    void findOperands(const Node& condition)
    {
        const Node& node = asWritten(condition);
        const bool combines = node.isLogical() || node.is(Kind::Unary, "!") ||
                              node.calls(Role::Plain, Operation::AnyOrAll);
        if (!combines && !node.isComparison() && node.kind != Kind::Call)
            return capture(node);
        for (const Node* child : node.children) {
            if (combines)
                findOperands(*child);
            else
                capture(asWritten(*child));
        }
    }

    void findVariables(const Node& node)
    {
        if (node.kind == Kind::Load && variableOf(node) != nullptr)
            capture(node);
        else if (node.type != nullptr)
            std::ranges::for_each(node.children,
                                  [this](const Node* child) { findVariables(*child); });
    }

    /// The innermost operand of `&&`, `||` or `?:` that holds `node` and may be skipped.
    const Node* skippableAround(const Node& node) const
    {
        for (const Node* at = &node; at != &condition_; at = at->parent) {
            const Node& parent = *at->parent;
            if ((parent.isLogical() || parent.kind == Kind::Conditional || parent.op == "?:") &&
                at != &parent.child(0))
                return at;
        }
        return nullptr;
    }

    std::string flagFor(const Node& skippable)
    {
        std::string& flag = flags_[&skippable];
        if (flag.empty()) {
            flag = rewriting_.edits.declare(condition_, "int {} = 0");
            rewriting_.edits.wrap(skippable, fmt::format("({} = 1, ", flag), ")");
            captured_.reset += flag + " = 0, ";
        }
        return flag;
    }

    void capture(const Node& node)
    {
        if (node.type->kind != ExpressionType::Kind::Number ||
            captured_.values.size() == mostOperands)
            return;
        const std::string name = rewriting_.spelling(node);
        // A literal shows its own value; a macro's name does not.
        const bool isLiteral = node.isConstant && !isIdentifier(name.substr(0, 1));
        const auto isSame = [&](const Recorded& other) {
            return other.value.name == name && other.evaluatedFlag.empty();
        };
        if (isLiteral || std::ranges::any_of(captured_.values, isSame) ||
            !seen_.insert(&node).second)
            return;
        Recorded recorded = Recorded::number(name, *node.type, rewriting_.edits.capture(node));
        if (const Node* skippable = skippableAround(node))
            recorded.evaluatedFlag = flagFor(*skippable);
        captured_.values.push_back(std::move(recorded));
    }

    Rewriting& rewriting_;
    const Node& condition_;
    CapturedOperands captured_;
    std::map<const Node*, std::string> flags_;
    std::set<const Node*> seen_;
};

} // namespace

CapturedOperands captureOperands(Rewriting& rewriting, const Node& condition)
{
    return OperandCapture(rewriting, condition).run();
}

} // namespace clyde::frontend
