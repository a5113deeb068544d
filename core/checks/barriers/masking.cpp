#include "checks/barriers/masking.h"

#include "frontend/analysis/barriers.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using TypeKind = ExpressionType::Kind;

/// Each node has two places at which a work-item can be turned on again.
unsigned placeAt(const Node& node)
{
    return 2 * node.id + 1;
}

unsigned placeAfter(const Node& node)
{
    return 2 * node.id + 2;
}

std::string wake(unsigned place)
{
    return fmt::format("__clyde_wake(__clyde_self, {})", place);
}

std::string part(const std::string& leaves, unsigned until, std::size_t why)
{
    return fmt::format("__clyde_part(__clyde_self, {}, {}, {})", leaves, until, why);
}

std::string changeSides(const Node& branch, std::size_t why)
{
    return fmt::format("__clyde_change_sides(__clyde_self, {}, {})", placeAt(branch), why);
}

/// Whether the `;` that ends it lies outside its node.
bool takesSemicolon(const Node& statement)
{
    const Kind kind = statement.kind;
    if (kind == Kind::Block || kind == Kind::Declaration || kind == Kind::Empty)
        return false;
    return statement.type != nullptr || statement.children.empty() || kind == Kind::Do ||
           kind == Kind::Return || kind == Kind::Unfollowed ||
           takesSemicolon(*statement.children.back());
}

/// Closes the block of an `if` so that the whole stands for `statement`, wherever that does.
std::string endOfBlockFor(const Node& statement)
{
    return takesSemicolon(statement) ? "; } else (void)0" : "; } else {}";
}

bool isJump(const Node& node)
{
    return node.kind == Kind::Break || node.kind == Kind::Continue || node.kind == Kind::Return ||
           node.kind == Kind::Goto;
}

const Node& bodyAround(const Node& node)
{
    return node.parent != nullptr ? bodyAround(*node.parent) : node;
}

const Node& destinationOf(const Node& jump)
{
    const Node* found = targetOf(jump);
    if (jump.kind == Kind::Goto)
        forEachNode(bodyAround(jump), [&](const Node& node) {
            found = node.kind == Kind::Label && node.name == jump.name ? &node : found;
        });
    return found != nullptr ? *found : bodyAround(jump);
}

const Node& switchAround(const Node& node)
{
    return node.kind == Kind::Switch ? node : switchAround(*node.parent);
}

bool isEntrance(const Node& node)
{
    return node.kind == Kind::Label || node.kind == Kind::Case;
}

/// The block or statement that holds a row of labels.
const Node& holderOf(const Node& entrance)
{
    return isEntrance(*entrance.parent) ? holderOf(*entrance.parent) : *entrance.parent;
}

/// It is made of literals and `const` variables, and so may give an array its length.
bool isFixed(const Node& value)
{
    const bool isOperator = value.kind == Kind::Binary || value.kind == Kind::Unary ||
                            value.kind == Kind::Cast || value.kind == Kind::Paren ||
                            value.kind == Kind::Conditional;
    return value.isConstant || value.integer ||
           (isOperator && std::ranges::all_of(value.children, [](const Node* operand) {
                return isFixed(*operand);
            }));
}

bool canBeMasked(const Node& value)
{
    const TypeKind kind = value.type->kind;
    return !isFixed(value) &&
           (kind == TypeKind::Number || kind == TypeKind::Pointer || kind == TypeKind::Struct);
}

/// A vote does all that such a barrier does.
bool isPlainBarrier(const Node& call)
{
    return isBarrier(call) && call.children.size() == 1 && call.child(0).integer.value_or(4) <= 3;
}

} // namespace

bool Masking::isEven(const Node& node) const
{
    return !anyNode(node, [this](const Node& part) { return variance_.isUneven(part); });
}

bool Masking::isEnteredAtItsLevel(const Node& entrance) const
{
    return holderOf(entrance).kind == Kind::Block && isSpine(holderOf(entrance));
}

const Node* Masking::obstacleIn(const Function& function) const
{
    const Node* found = nullptr;
    const auto isObstacle = [&](const Node& node) {
        if (node.kind == Kind::Case && isSpine(switchAround(node)))
            return holderOf(node).parent != &switchAround(node);
        if (node.kind == Kind::Goto) {
            const Node& label = destinationOf(node);
            const Node* shared = &holderOf(label);
            while (!isInside(node, *shared))
                shared = shared->parent;
            return isSpine(*shared) && (shared != &holderOf(label) || label.begin < node.begin ||
                                        !isEnteredAtItsLevel(label));
        }
        if (node.type == nullptr)
            return node.parent != nullptr && node.parent->type != nullptr &&
                   (isSpine(node) || anyNode(node, isJump));
        return isSpine(node) && (node.op == "?:" || !node.type->isAssignable);
    };
    forEachNode(*function.body, [&](const Node& node) {
        if (found == nullptr && !isEven(node) && isObstacle(node))
            found = &node;
    });
    return function.enclosing != nullptr || !function.returnType->isAssignable ? function.body
                                                                               : found;
}

void Masking::mask(const Function& function)
{
    function_ = &function;
    const bool returnsValue = function.returnType->kind != TypeKind::Void;
    result_ = returnsValue
                  ? edits_.temporary(*function.body, *function.returnType,
                                     function.returnType->kind == TypeKind::Struct ? "{0}" : "0")
                  : "";
    maskStatement(*function.body);
    edits_.insertFirst(function.body->end - 1, wake(placeAfter(*function.body)) +
                                                   (returnsValue ? "; return " + result_ : "") +
                                                   "; ");
}

std::size_t Masking::addParting(Parting::Kind kind, const Node& node)
{
    Parting parting{kind};
    const auto note = [&](const Node& at, std::string text) {
        parting.notes.push_back({rewriting_.map.locate(at.begin), std::move(text)});
    };
    if (isJump(node)) {
        const std::string_view text = rewriting_.program.textOf(node);
        note(node,
             fmt::format("they leave by this `{}`", text.substr(0, text.find_first_of(" \n("))));
        const Node* around = node.parent;
        while (around != nullptr && conditionOf(*around) == nullptr)
            around = around->parent;
        if (around != nullptr)
            note(*conditionOf(*around),
                 fmt::format("which depends on `{}`",
                             excerpt(rewriting_.spelling(*conditionOf(*around)))));
    } else {
        note(node, fmt::format(fmt::runtime(kind == Parting::Kind::Loop
                                                ? "they leave the loop earlier, by `{}`"
                                                : "they go the other way at `{}`"),
                               excerpt(rewriting_.spelling(node))));
    }
    partings_.push_back(std::move(parting));
    return partings_.size() - 1;
}

void Masking::maskStatement(const Node& node)
{
    if (isEven(node) || node.kind == Kind::Empty)
        return;
    const Node* condition = conditionOf(node);
    const bool staysAsItIs =
        !variance_.isUneven(node) && (condition == nullptr || !variance_.differs(*condition));
    if (isEntrance(node) && isEnteredAtItsLevel(node))
        maskEntrance(node);
    else if (node.kind == Kind::Declaration)
        maskDeclaration(node);
    else if (!isSpine(node))
        maskPlain(node);
    else if (node.type != nullptr)
        maskExpression(node, "");
    else if (node.kind == Kind::Return)
        replaceByBlock(node, stepsOf(node));
    else if (node.kind == Kind::If && !staysAsItIs)
        maskIf(node);
    else if (node.kind == Kind::Switch && !staysAsItIs)
        maskSwitch(node);
    else if (node.isLoop() && !staysAsItIs)
        maskLoop(node);
    else
        for (const Node* child : node.children) {
            if (child != condition)
                maskStatement(*child);
            else if (isSpine(*child) && !isEven(*child))
                maskExpression(*child, zeroFor(edits_, *child));
        }
}

Masking::Pieces Masking::stepsOf(const Node& jump)
{
    Pieces steps;
    if (!jump.children.empty()) {
        if (isSpine(jump))
            maskExpression(jump.child(0), result_);
        steps = {result_.empty() ? "" : result_ + " = (", &jump.child(0),
                 result_.empty() ? "; " : "); "};
    }
    const Node& destination = destinationOf(jump);
    const bool goesOn = jump.kind == Kind::Continue || jump.kind == Kind::Goto;
    steps.emplace_back(part(
        "true", goesOn ? placeAt(destination) : placeAfter(destination),
        addParting(jump.kind == Kind::Return ? Parting::Kind::Return : Parting::Kind::Jump, jump)));
    return steps;
}

void Masking::maskPlain(const Node& statement)
{
    std::string label;
    forEachNode(statement, [&](const Node& node) {
        if (!isJump(node) || !variance_.isUneven(node) || isInside(destinationOf(node), statement))
            return;
        label = fmt::format("__clyde_after{}", statement.id);
        Pieces steps = stepsOf(node);
        steps.insert(steps.begin(), "do { ");
        steps.emplace_back(fmt::format("; goto {}; }} while (0)", label));
        edits_.replaceWhole(node, std::move(steps));
    });
    edits_.enclose(statement, {"if (!__clyde_self->off) { "},
                   (label.empty() ? "" : "; " + label + ":") + endOfBlockFor(statement));
}

void Masking::maskDeclaration(const Node& node)
{
    if (node.kind == Kind::Declaration || node.kind == Kind::Declarator ||
        node.kind == Kind::InitList)
        std::ranges::for_each(node.children, [this](const Node* part) { maskDeclaration(*part); });
    else if (canBeMasked(node) || isSpine(node))
        maskExpression(node, node.type->isEvent ? "0" : zeroFor(edits_, node));
}

void Masking::replaceByBlock(const Node& statement, Pieces pieces)
{
    pieces.insert(pieces.begin(), "if (1) { ");
    pieces.emplace_back(endOfBlockFor(statement));
    edits_.replaceWhole(statement, std::move(pieces));
}

void Masking::maskIf(const Node& node)
{
    const Node& condition = node.child(0);
    const std::size_t why = addParting(Parting::Kind::Branch, condition);
    maskExpression(condition, zeroFor(edits_, condition));
    maskStatement(node.child(1));
    Pieces pieces{"__clyde_part(__clyde_self, !(", &condition,
                  fmt::format("), {}, {}); ", placeAt(node), why), &node.child(1), "; "};
    if (node.children.size() > 2) {
        maskStatement(node.child(2));
        pieces.insert(pieces.end(), {changeSides(node, why) + "; ", &node.child(2), "; "});
    }
    pieces.emplace_back(wake(node.children.size() > 2 ? placeAfter(node) : placeAt(node)));
    replaceByBlock(node, std::move(pieces));
}

void Masking::maskLoop(const Node& loop)
{
    const Node* condition = conditionOf(loop);
    Pieces test;
    if (condition != nullptr) {
        maskExpression(*condition, zeroFor(edits_, *condition));
        test = {"__clyde_part(__clyde_self, !(", condition,
                fmt::format("), {}, {}); ", placeAfter(loop),
                            addParting(Parting::Kind::Loop, *condition))};
    }
    Pieces pieces;
    const auto add = [&](const Node& part) {
        maskStatement(part);
        pieces.insert(pieces.end(), {&part, "; "});
    };
    if (loop.kind == Kind::For)
        add(loop.child(0));
    pieces.emplace_back("for (;;) { ");
    if (loop.kind != Kind::Do)
        pieces.insert(pieces.end(), test.begin(), test.end());
    pieces.emplace_back("if (!(__clyde_vote(__clyde_self) & __CLYDE_SOME_ON)) break; ");
    add(loop.kind == Kind::Do ? loop.child(0) : *loop.children.back());
    pieces.emplace_back(wake(placeAt(loop)) + "; ");
    if (loop.kind == Kind::For)
        add(loop.child(2));
    if (loop.kind == Kind::Do)
        pieces.insert(pieces.end(), test.begin(), test.end());
    pieces.emplace_back("__clyde_end_turn(__clyde_self); } " + wake(placeAfter(loop)));
    replaceByBlock(loop, std::move(pieces));
    if (loop.parent->kind == Kind::Attributed)
        edits_.replace(*loop.parent, {&loop});
}

void Masking::maskSwitch(const Node& node)
{
    const Node& condition = node.child(0);
    const std::size_t why = addParting(Parting::Kind::Branch, condition);
    maskExpression(condition, zeroFor(edits_, condition));
    std::string cases;
    forEachNode(node.child(1), [&](const Node& label) {
        if (label.kind == Kind::Case && &switchAround(label) == &node)
            cases += fmt::format(
                "{} {}; break; ",
                rewriting_.program.textOf(label).substr(0, label.child(0).begin - label.begin),
                part("true", placeAt(label), why));
    });
    maskStatement(node.child(1));
    replaceByBlock(node, {"switch (", &condition,
                          fmt::format(") {{ {}}} {}; ", cases, part("true", placeAfter(node), why)),
                          &node.child(1), "; " + wake(placeAfter(node))});
}

void Masking::maskEntrance(const Node& node)
{
    const Node& around = node.kind == Kind::Case ? switchAround(node) : node;
    const bool isJumpedTo = node.kind == Kind::Label ||
                            (!variance_.isUneven(around) && !variance_.differs(around.child(0)));
    const std::string_view label =
        rewriting_.program.textOf(node).substr(0, node.child(0).begin - node.begin);
    maskStatement(node.child(0));
    edits_.replace(node, {fmt::format("{} {}; ", isJumpedTo ? label : "", wake(placeAt(node))),
                          &node.child(0)});
}

/// With no `otherwise`, its value is not used.
void Masking::maskExpression(const Node& root, const std::string& otherwise)
{
    Pieces steps{"(("};
    liftCalls(root, steps);
    std::string cast = otherwise.empty() ? "(void)" : "(" + root.type->spelling() + ")";
    if (!otherwise.empty() && root.type->kind == TypeKind::Struct)
        cast.clear();
    // An event cannot be chosen, and what gives one has been lifted.
    steps.emplace_back(root.type->isEvent && !otherwise.empty()
                           ? "(("
                           : fmt::format("{0}(__clyde_self->off ? {0}({1}) : {0}(", cast,
                                         otherwise.empty() ? "0" : otherwise));
    edits_.enclose(root, std::move(steps), "))))");
}

/// Adds the steps that all work-items must take, each of which ends with a comma.
void Masking::liftCalls(const Node& node, Pieces& steps)
{
    if (!isSpine(node))
        return;
    if ((node.isLogical() || node.kind == Kind::Conditional) && node.child(0).type->lanes == 1)
        return liftChoice(node, steps);
    std::string name;
    for (const Node* operand : node.children) {
        if (node.is(Kind::Binary, ","))
            liftOperand(*operand, steps, name);
        else
            liftCalls(*operand, steps);
    }
    if (node.callee != nullptr && isSpine(*node.callee->body))
        liftHelperCall(node, steps);
    else if (node.builtin.party != Party::Item && !node.builtin.allowsPartOfParty)
        liftGroupCall(node, steps);
}

void Masking::liftOperand(const Node& operand, Pieces& steps, std::string& name)
{
    liftCalls(operand, steps);
    name = edits_.liftedNameOf(operand);
    if (!name.empty())
        return;
    const bool isVoid = operand.type->kind == TypeKind::Void;
    name = isVoid ? "(void)0" : edits_.temporary(operand, *operand.type);
    steps.insert(steps.end(),
                 {"__clyde_self->off ? (void)0 : (void)(" + (isVoid ? "" : name + " = ") + "(",
                  edits_.lift(operand, name), ")), "});
}

void Masking::liftChoice(const Node& choice, Pieces& steps)
{
    std::string name;
    liftOperand(choice.child(0), steps, name);
    const std::size_t why = addParting(Parting::Kind::Branch, choice.child(0));
    steps.emplace_back(
        part(fmt::format("!__clyde_self->off && {}{}", choice.op == "||" ? "" : "!", name),
             placeAt(choice), why) +
        ", ");
    liftOperand(choice.child(1), steps, name);
    steps.emplace_back(changeSides(choice, why) + ", ");
    if (choice.kind == Kind::Conditional)
        liftOperand(choice.child(2), steps, name);
    steps.emplace_back(wake(placeAfter(choice)) + ", ");
}

void Masking::liftHelperCall(const Node& call, Pieces& steps)
{
    for (const Node* argument : call.children) {
        if (!canBeMasked(*argument))
            continue;
        const std::string cast =
            argument->type->kind == TypeKind::Struct ? "" : "(" + argument->type->spelling() + ")";
        edits_.enclose(*argument,
                       {fmt::format("({0}(__clyde_self->off ? {0}{1} : {0}(", cast,
                                    zeroFor(edits_, *argument))},
                       ")))");
    }
    const bool isVoid = call.type->kind == TypeKind::Void;
    const std::string name = isVoid ? "(void)0" : edits_.temporary(call, *call.type);
    steps.insert(steps.end(), {isVoid ? "" : name + " = ", edits_.lift(call, name), ", "});
}

void Masking::liftGroupCall(const Node& call, Pieces& steps)
{
    const bool isOfGroup = needsWholeGroup(call);
    const std::string vote = edits_.declare(call, "uint {}");
    const Recorded turn = Recorded::word("__clyde_self->turn");
    Site site{.kind = FindingKind::BarrierDivergence,
              .text = isBarrier(call) ? "this barrier" : fmt::format("this `{}`", call.name),
              .variable = isOfGroup ? "work-group" : "sub-group"};
    const std::string absent = rewriting_.report(site, call.begin, call, *function_,
                                                 {turn, Recorded::word("__clyde_self->why")});
    site.isOtherSide = true;
    const std::string present = rewriting_.report(site, call.begin, call, *function_, {turn});
    steps.emplace_back(fmt::format(
        "{0} = __clyde_{1}vote(__clyde_self), __CLYDE_UNLIKELY({0} == (__CLYDE_SOME_ON | "
        "__CLYDE_SOME_OFF)) ? (__clyde_self->off ? {2} : {3}) : 0, ",
        vote, isOfGroup ? "" : "sub_group_", absent, present));

    // What the other passes add to it may hold a barrier too, which must stand under no condition.
    if (isPlainBarrier(call)) {
        edits_.replace(call, {"(void)0"});
        steps.insert(steps.end(),
                     {fmt::format("__clyde_self->is_group_off = {} == __CLYDE_SOME_OFF, ", vote),
                      edits_.lift(call, "(void)0"), ", __clyde_self->is_group_off = false, "});
        return;
    }
    const bool isVoid = call.type->kind == TypeKind::Void;
    const std::string name = isVoid ? "(void)0" : edits_.temporary(call, *call.type, "0");
    steps.insert(steps.end(), {fmt::format("{} == __CLYDE_SOME_ON ? (void)({}", vote,
                                           isVoid ? "" : name + " = "),
                               edits_.lift(call, name), ") : (void)0, "});
}

} // namespace clyde::frontend
