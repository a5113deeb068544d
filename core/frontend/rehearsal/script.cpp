#include "frontend/rehearsal/script.h"

#include "frontend/analysis/barriers.h"
#include "frontend/analysis/points_to.h"
#include "model/text.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

bool isProvedInBounds(const Access& access, const Proofs& proofs)
{
    const auto isProved = [&](const Access::Index& index) {
        return index.length == 0 || index.value->integer ||
               proofs.isProved(Proofs::Claim::IndexInBounds, *index.value);
    };
    return std::ranges::all_of(access.indices, isProved) &&
           (access.pointer == nullptr ||
            proofs.isProved(Proofs::Claim::PointerInBounds, *access.pointer));
}

bool isBeyondRehearsal(const Node& node)
{
    using Kind = Node::Kind;
    const Node* outer = node.parent;
    if (node.kind != Kind::Case)
        return node.kind == Kind::Goto || node.kind == Kind::Unfollowed || node.block != nullptr ||
               (node.type == nullptr && outer != nullptr && outer->type != nullptr);
    while (outer->kind == Kind::Block || outer->kind == Kind::Case)
        outer = outer->parent;
    return outer->kind != Kind::Switch;
}

/// The statement in which a variable lives; null for a parameter.
const Node* scopeOf(const Variable& variable)
{
    return variable.declarator != nullptr ? variable.declarator->parent->parent : nullptr;
}

} // namespace

Script::Script(const Program& program, const protocol::StepFacts& step, const Checks& checks,
               const Proofs& proofs)
    : program(program), step(step), kernel(*program.kernelNamed(step.kernel)), proofs(proofs),
      asksAboutUnset(checks.contains(Check::Uninit)), operations_(program.nodes.size()),
      acts_(program.nodes.size()), steers_(program.nodes.size()),
      firstSlots_(program.functions.size())
{
    const std::vector<const Function*> functions = reachableFrom({&kernel});
    for (const Function* function : functions) {
        firstSlots_[function->index] = slots_;
        slots_ += function->variableCount;
        forEachNode(*function->body, [&](const Node& node) {
            survey(node);
            const std::optional<Proofs::Claim> claim = claimFor(node, checks);
            operations_[node.id] = claim && !proofs.isProved(*claim, node);
        });
    }
    chooseAccesses(functions, checks);
    const auto isAct = [this](const Node& node) {
        return accesses_.contains(&node) || operations_[node.id] ||
               (!shared_.empty() && isBarrier(node));
    };
    for (const Node* node : nodesAround(functions, isAct))
        acts_[node->id] = true;
}

bool Script::asksAbout(const Access& access) const
{
    const auto found = accesses_.find(access.node);
    return found != accesses_.end() &&
           std::ranges::count(found->second, access.target, &Access::target) > 0;
}

std::optional<Proofs::Claim> Script::claimFor(const Node& operation, const Checks& checks)
{
    if (operation.type == nullptr || !operation.type->isScalarInteger() || operation.integer)
        return std::nullopt;
    const bool isArithmetic = operation.kind == Node::Kind::Binary || operation.isWrite() ||
                              operation.is(Node::Kind::Unary, "-");
    const auto has = [&](std::string_view sign) {
        return isArithmetic && contains(operation.op, sign);
    };
    if (checks.contains(Check::Division) && (has("/") || has("%")) && !operation.child(1).integer)
        return Proofs::Claim::DivisionIsSafe;
    const bool mayOverflow =
        operation.calls(Role::Plain, Operation::Mul24) ||
        operation.calls(Role::Plain, Operation::Mad24) ||
        (operation.type->isSigned() && (has("+") || has("-") || has("*") || has("<<")));
    return checks.contains(Check::Overflow) && mayOverflow
               ? std::optional(Proofs::Claim::ResultFits)
               : std::nullopt;
}

bool Script::startsUnset(const Variable& variable)
{
    return variable.type->space == Space::Private && !variable.isRegister &&
           !isFollowed(variable) && variable.declarator != nullptr &&
           variable.declarator->children.empty();
}

void Script::survey(const Node& node)
{
    using Kind = Node::Kind;
    canBeFollowed_ = canBeFollowed_ && !isBeyondRehearsal(node);
    const Variable* changed = node.kind == Kind::Declarator
                                  ? node.variable
                                  : (node.isWrite() ? variableOf(node.child(0)) : nullptr);
    const bool changes = changed != nullptr && (isFollowed(*changed) || startsUnset(*changed));
    const bool jumps = node.kind == Kind::Break || node.kind == Kind::Continue ||
                       node.kind == Kind::Return || node.kind == Kind::Case;
    const Node* reach = changes ? scopeOf(*changed) : (jumps ? targetOf(node) : &node);
    for (const Node* outer = &node; outer != reach && outer != nullptr; outer = outer->parent)
        steers_[outer->id] = true;
}

void Script::addShared(const Variable& object)
{
    std::set<const Variable*> sharers{&object};
    for (std::size_t turn = 0; turn < step.aliases.size(); ++turn)
        for (const auto& [a, b] : step.aliases)
            if (sharers.contains(kernel.parameters.at(a)) ||
                sharers.contains(kernel.parameters.at(b)))
                sharers.insert({kernel.parameters[a], kernel.parameters[b]});
    for (const Variable* sharer : sharers)
        shared_.emplace(sharer, std::ranges::min(sharers, {}, &Variable::index));
}

void Script::chooseAccesses(const std::vector<const Function*>& functions, const Checks& checks)
{
    const PointsTo pointsTo({&kernel});
    const bool asksAboutRaces = checks.contains(Check::Races);
    std::vector<std::pair<Access, PointsTo::Targets>> all;
    for (const Function* function : functions) {
        forEachNode(*function->body, [&](const Node& node) {
            for (const Access& access : accessesWithVariablesOf(node)) {
                const Variable* root = variableAround(access);
                if (root != nullptr && root->isRegister && access.indices.empty())
                    continue;
                PointsTo::Targets targets;
                if (access.pointer != nullptr && (asksAboutRaces || asksAboutUnset))
                    targets = pointsTo.of(*access.pointer);
                else if (root != nullptr)
                    targets.objects = {root};
                all.emplace_back(access, std::move(targets));
            }
        });
    }
    for (const auto& [access, targets] : all)
        for (const Variable* object : targets.objects)
            if (spaceOf(access) != Space::Private &&
                (spaceOf(*object) == Space::Local
                     ? asksAboutRaces || asksAboutUnset
                     : asksAboutRaces && spaceOf(*object) == Space::Global && access.writes()))
                addShared(*object);

    const auto isInQuestion = [this](const Variable* object) {
        return shared_.contains(object) || (asksAboutUnset && startsUnset(*object));
    };
    for (const auto& [access, targets] : all)
        if (std::ranges::any_of(targets.objects, isInQuestion) ||
            (checks.contains(Check::Bounds) && !isProvedInBounds(access, proofs)))
            accesses_[access.node].push_back(access);
}

} // namespace clyde::frontend
