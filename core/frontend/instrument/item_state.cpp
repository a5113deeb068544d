#include "frontend/instrument/item_state.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

void addFrame(Rewriting& rewriting, const Function& kernel, const std::string& type,
              const std::string& name, const KernelFrame& frame)
{
    // A kernel takes no private pointer, so one that is called gets the state as an integer. That
    // is one more than its address, which can be 0.
    const bool isCalled = rewriting.isCalled(kernel);
    if (isCalled)
        rewriting.addParameter(kernel, fmt::format("ulong {}_of_caller", name),
                               {protocol::HiddenArgument::Kind::Zero});
    for (const auto& [declaration, fromHost] : frame.parameters)
        rewriting.addParameter(kernel, declaration, fromHost);
    const std::string start =
        !isCalled
            ? frame.atStart
            : fmt::format(
                  "if ({0}_of_caller) {0} = (__private {1}*)({0}_of_caller - 1); else {{ {2} }} ",
                  name, type, frame.atStart);
    rewriting.edits.beforeStatement(
        *kernel.body,
        frame.declarations +
            fmt::format("{1} {0}_own = {{0}}; __private {1}* {0} = (__private {1}*)&{0}_own; {2}",
                        name, type, start));
    if (frame.atEnd.empty())
        return;
    const std::string end =
        isCalled ? fmt::format("{}_of_caller ? (void)0 : {}", name, frame.atEnd) : frame.atEnd;
    atEnd(rewriting.edits, kernel, end);
}

std::uint64_t localBytesOf(const Function& kernel, const protocol::StepFacts& step)
{
    std::uint64_t bytes = 0;
    for (const Variable* parameter : kernel.parameters)
        if (spaceOf(*parameter) == Space::Local && parameter->index < step.arguments.size())
            bytes += step.arguments[parameter->index].value_or(0);
    forEachNode(*kernel.body, [&](const Node& node) {
        if (node.kind == Kind::Declarator && node.variable->type->space == Space::Local)
            bytes += node.variable->type->size;
    });
    return bytes;
}

} // namespace

GroupMemory::GroupMemory(const Rewriting& rewriting, Pass user, std::string name,
                         std::uint64_t words)
    : user_(user), name_(std::move(name)), words_(words),
      isLocal_(!rewriting.request.target.isShortOfRoom)
{
    constexpr std::uint64_t mostWords = 1U << 26U;
    for (const protocol::StepFacts& step : rewriting.request.steps) {
        const std::uint64_t taken = localBytesOf(*rewriting.program.kernelNamed(step.kernel), step);
        isLocal_ = isLocal_ && taken + 4 * words <= rewriting.request.target.localMemory;
        // For a twin, each launch tells.
        fits_ =
            fits_ && (rewriting.request.isTwin || words <= mostWords / volume(step.range.groups()));
    }
    fits_ = fits_ || isLocal_;
}

void GroupMemory::addTo(KernelFrame& frame) const
{
    if (isLocal_) {
        frame.declarations += fmt::format("__local uint {}[{}]; ", name_, words_);
        return;
    }
    frame.parameters.push_back({"__global uint* " + name_,
                                {protocol::HiddenArgument::Kind::GroupMemory,
                                 static_cast<unsigned>(user_), static_cast<unsigned>(words_)}});
    frame.atStart.insert(0, fmt::format("{} += __clyde_group() * {}; ", name_, words_));
}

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
            rewriting.edits.addArguments(*call, callsKernel ? "(ulong)" + name + " + 1" : name);
            for (std::size_t left = callsKernel ? frameOf(*call->callee).parameters.size() : 0;
                 left > 0; --left)
                rewriting.edits.addArguments(*call, "0");
        }
    }
}

void encloseBody(Edits& edits, const Function& kernel, const std::string& opening)
{
    const Node* first = nullptr;
    for (const Node* statement : kernel.body->children) {
        if (anyNode(*statement, needsKernelScope))
            first = nullptr;
        else if (first == nullptr)
            first = statement;
    }
    if (first == nullptr ||
        anyNode(*kernel.body, [](const Node& node) { return node.kind == Kind::Goto; }))
        return;
    edits.beforeStatement(*first, opening);
    edits.insert(kernel.body->end - 1, "}");
}

std::string fenceFlagsOf(Edits& edits, const Node& barrier)
{
    const Node& flags = barrier.child(0);
    return fmt::format("(__CLYDE_GROUP_IS_ON ? ({}) : 0)",
                       flags.isConstant ? edits.stableText(flags) : edits.hoist(flags, barrier));
}

void atEnd(Edits& edits, const Function& kernel, const std::string& expression)
{
    forEachNode(*kernel.body, [&](const Node& node) {
        if (node.kind == Kind::Return)
            edits.wrap(node, fmt::format("if ({}, 0) {{}} else ", expression), "");
    });
    edits.insert(kernel.body->end - 1, expression + "; ");
}

void atStatement(Edits& edits, const Node& statement, const std::string& expression)
{
    const std::string step = fmt::format("__CLYDE_IS_ON ? (void)({}) : (void)0", expression);
    // An `else` needs no closing brace, so this fits wherever one statement may stand.
    edits.beforeStatement(statement, statement.parent->kind == Kind::Block
                                         ? step + "; "
                                         : fmt::format("if ({}, 0) {{}} else ", step));
}

} // namespace clyde::frontend
