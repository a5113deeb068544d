#include "frontend/item_state.h"

#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

void addFrame(Rewriting& rewriting, const Function& kernel, const std::string& type,
              const std::string& name, const KernelFrame& frame)
{
    // A kernel takes no private pointer, so one that is called gets the state as an integer.
    const bool isCalled = rewriting.isCalled(kernel);
    if (isCalled)
        rewriting.addParameter(kernel, fmt::format("ulong {}_of_caller", name),
                               {ipc::HiddenArgument::Kind::Zero});
    for (const auto& [declaration, fromHost] : frame.parameters)
        rewriting.addParameter(kernel, declaration, fromHost);
    const std::string start =
        !isCalled
            ? frame.atStart
            : fmt::format("if ({0}_of_caller) {0} = (__private {1}*){0}_of_caller; else {{ {2} }} ",
                          name, type, frame.atStart);
    rewriting.edits.beforeStatement(
        *kernel.body,
        fmt::format("{1} {0}_own = {{0}}; __private {1}* {0} = (__private {1}*)&{0}_own; {2}", name,
                    type, start));
    if (frame.atEnd.empty())
        return;
    const std::string end =
        isCalled ? fmt::format("{}_of_caller ? (void)0 : {}", name, frame.atEnd) : frame.atEnd;
    forEachNode(*kernel.body, [&](const Node& node) {
        if (node.kind == Kind::Return)
            rewriting.edits.wrap(node, fmt::format("if ({}, 0) {{}} else ", end), "");
    });
    rewriting.edits.insert(kernel.body->end - 1, end + "; ");
}

} // namespace

void passItemState(Rewriting& rewriting, const std::string& type, const std::string& name,
                   const std::function<KernelFrame(const Function&)>& frameOf)
{
    for (const Function& function : rewriting.program.functions) {
        if (function.kernel)
            addFrame(rewriting, function, type, name, frameOf(function));
        else
            rewriting.addParameter(function, fmt::format("__private {}* {}", type, name));
        for (const Node* call : function.calls) {
            const bool callsKernel = call->callee->kernel.has_value();
            rewriting.edits.addArguments(*call, callsKernel ? "(ulong)" + name : name);
            for (std::size_t left = callsKernel ? frameOf(*call->callee).parameters.size() : 0;
                 left > 0; --left)
                rewriting.edits.addArguments(*call, "0");
        }
    }
}

bool needsKernelScope(const Node& node)
{
    return node.kind == Kind::Declarator &&
           (node.variable->type->space != Space::Private ||
            node.variable->type->kind == ExpressionType::Kind::Sampler);
}

std::string fenceFlagsOf(Edits& edits, const Node& barrier)
{
    if (barrier.name == "wait_group_events")
        return "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
    const Node& flags = barrier.child(0);
    return flags.isConstant ? edits.stableText(flags) : edits.hoist(flags, barrier);
}

const Node* conditionOf(const Node& statement)
{
    if (statement.kind != Kind::If && statement.kind != Kind::Switch && !statement.isLoop())
        return nullptr;
    const Node& condition =
        statement.child(statement.kind == Kind::For || statement.kind == Kind::Do ? 1 : 0);
    return condition.kind == Kind::Empty ? nullptr : &condition;
}

bool isStatement(const Node& node)
{
    const Node* parent = node.parent;
    if (parent == nullptr || node.kind == Kind::Block || node.kind == Kind::Case ||
        node.kind == Kind::Label || node.kind == Kind::Empty)
        return false;
    if (parent->kind == Kind::For)
        return &node == &parent->child(3);
    const bool chooses =
        parent->kind == Kind::If || parent->kind == Kind::Switch || parent->isLoop();
    return chooses ? &node != conditionOf(*parent)
                   : parent->kind == Kind::Block || parent->kind == Kind::Case ||
                         parent->kind == Kind::Label;
}

void atStatement(Edits& edits, const Node& statement, const std::string& expression)
{
    // An `else` needs no closing brace, so this fits wherever one statement may stand.
    edits.beforeStatement(statement, statement.parent->kind == Kind::Block
                                         ? expression + "; "
                                         : fmt::format("if ({}, 0) {{}} else ", expression));
}

} // namespace clyde::frontend
