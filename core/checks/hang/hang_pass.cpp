#include "checks/hang/loop_facts.h"
#include "checks/hang/loop_verdict.h"
#include "embedded/hangSource.h"
#include "frontend/analysis/barriers.h"
#include "frontend/instrument/operands.h"
#include "frontend/instrument/pass.h"
#include "frontend/instrument/snippets.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

// Finds the loop that does not end. Each turn begins with a verdict (see `LoopVerdict`); the first
// one sets the log's stop flag, on which every loop of every work-item ends, so the log can be
// read. A twin only notes its verdicts, which count if its launch does not end in time.
namespace clyde::frontend {
namespace {

constexpr Snippets code(embedded::hangSource);

/// A float that is counted up by 1 sticks after 2^24 turns, and is seen to repeat by 2^25.
constexpr std::uint64_t turnBudget = std::uint64_t{1} << 26U;
constexpr std::uint64_t waitingTurns = std::uint64_t{1} << 22U;
constexpr std::uint64_t turnsOfLongLoop = 2048;

std::string verdictIf(const std::string& condition, LoopVerdict verdict)
{
    return code("VERDICT_IF", condition, static_cast<int>(verdict));
}

class LoopWatch {
public:
    LoopWatch(Rewriting& rewriting, const Node& loop, const Function& function)
        : rewriting_(rewriting), edits_(rewriting.edits), function_(function), loop_(loop),
          scope_(loop.isLoop() ? loop : *function.body), facts_(factsOf(loop, function)),
          isTwin_(rewriting.request.isTwin),
          turn_(edits_.declare(scope_, isTwin_ ? "uint {} = 3" : "ulong {} = 0")),
          hasTwoValues_(code(isTwin_ ? "HAS_TWO_SAMPLES" : "HAS_TWO_VALUES", turn_))
    {
    }

    void add()
    {
        std::vector<Recorded> values;
        if (facts_.condition != nullptr) {
            const CapturedOperands operands = captureOperands(rewriting_, *facts_.condition);
            edits_.wrap(*facts_.condition, "(" + operands.reset, ")");
            values = operands.values;
        }
        if (facts_.counter)
            watchCounter(*facts_.counter);
        // Another work-item may yet end a wait.
        if (facts_.state && !(isTwin_ && facts_.waits))
            watchState(*facts_.state, values);

        const std::string verdict = edits_.declare(loop_, "int {}");
        values.insert(values.begin(), Recorded::word(verdict));
        const Site site{.kind = FindingKind::Timeout,
                        .text = facts_.condition != nullptr ? rewriting_.spelling(*facts_.condition)
                                                            : ""};
        verdicts_ +=
            verdictIf(fmt::format("{} == {}", turn_, isTwin_ ? turnsOfLongLoop : turnBudget),
                      LoopVerdict::RunsLong);
        const std::string report = rewriting_.report(
            site, loop_.begin, loop_, function_, values,
            fmt::format("{} != {}", verdict, static_cast<int>(LoopVerdict::RunsLong)));
        const std::string atEachTurn =
            isTwin_ ? code("BEFORE_STATEMENT",
                           code("NOTE_IF_LONG", turn_, verdict, verdicts_, updates_, report))
                    : code(loop_.isLoop() ? "LEAVE_LOOP" : "SKIP_JUMP",
                           withLayouts<failure_log::Counter>(
                               code("MUST_END", turn_, verdict, verdicts_, updates_,
                                    code("IS_STOPPED", rewriting_.ignoresStop), report)));

        if (!loop_.isLoop())
            return edits_.wrap(loop_, atEachTurn + " ", "");
        edits_.beforeStatement(*facts_.body, atEachTurn + " ");
        const bool hasPragma = loop_.parent->kind == Node::Kind::Attributed;
        edits_.wrap(hasPragma ? *loop_.parent : loop_,
                    code("START_COUNTING", turn_, isTwin_ ? 3 : 0) + " ", "");
    }

private:
    void watchState(const std::vector<const Variable*>& state, std::vector<Recorded>& values)
    {
        std::string repeats = isTwin_ ? code("HAS_SAMPLED", turn_) : hasTwoValues_;
        std::string renew;
        const auto watch = [&](const std::string& value, const std::string& declaration,
                               bool isVector) {
            const std::string copy = edits_.declare(scope_, declaration);
            repeats += " && " + code("IS_AS_BEFORE", isVector ? "all" : "", value, copy);
            renew += fmt::format("{} = {}, ", copy, value);
        };
        if (facts_.waits)
            for (const Recorded& operand : values)
                watch(operand.expression,
                      Type::of(operand.value.scalar, operand.value.lanes).name + " {} = 0",
                      operand.value.lanes > 1);
        for (const Variable* variable : state) {
            const ExpressionType& type = *variable->type;
            if (type.kind != ExpressionType::Kind::Number && !type.isPointer())
                return;
            watch(variable->name, type.prefix + "{}" + type.suffix + " = 0", type.lanes > 1);
            const auto isIt = [&](const Recorded& other) {
                return other.value.name == variable->name;
            };
            if (!type.isPointer() && std::ranges::none_of(values, isIt))
                values.push_back(Recorded::number(variable->name, type, variable->name));
        }
        if (!facts_.waits) {
            verdicts_ += verdictIf(repeats, LoopVerdict::Repeats);
            updates_ += code("RENEW_AT_POWERS_OF_TWO", turn_, renew);
            return;
        }
        const std::string streak = edits_.declare(loop_, "ulong {} = 0");
        verdicts_ +=
            verdictIf(code("HAS_WAITED", streak, repeats, waitingTurns), LoopVerdict::Waits);
        updates_ += renew;
    }

    void watchCounter(const LoopFacts::Counter& counter)
    {
        const ExpressionType& type = *counter.value->type;
        const std::string value = edits_.capture(*counter.value);
        const std::string bound = edits_.capture(*counter.bound);
        const std::string previous = edits_.temporary(loop_, type, "0");
        const std::string hasTwo = hasTwoValues_ + " && ";
        updates_ += fmt::format("{} = {}, ", previous, value);

        const std::string limit = type.isSigned() ? (type.size == 8 ? "LONG" : "INT")
                                                  : (type.size == 8 ? "ULONG" : "UINT");
        if (type.isInteger() && (counter.op == "<=" || counter.op == ">="))
            verdicts_ += verdictIf(fmt::format("{}{} == {}", hasTwo, bound,
                                               counter.op == "<="
                                                   ? limit + "_MAX"
                                                   : (type.isSigned() ? limit + "_MIN" : "0")),
                                   LoopVerdict::NeverFalse);
        if (type.isInteger() && counter.op == "!=")
            verdicts_ += verdictIf(hasTwo + code("STEPS_OVER", value, previous, bound),
                                   LoopVerdict::StepsOver);
        // An unsigned counter may be meant to wrap round and come back.
        if (type.isInteger() && !type.isSigned())
            return;
        verdicts_ +=
            verdictIf(hasTwo + code("MOVES_AWAY", value, previous, bound), LoopVerdict::MovesAway);
    }

    Rewriting& rewriting_;
    Edits& edits_;
    const Function& function_;
    const Node& loop_;
    /// Where what lasts from turn to turn is declared.
    const Node& scope_;
    LoopFacts facts_;
    bool isTwin_;
    std::string turn_;
    std::string hasTwoValues_;
    /// The start of a chain of `?:`, and assignments that each end in a comma.
    std::string verdicts_;
    std::string updates_;
};

/// A loop around a barrier has a site but no watch where that would come between the barrier
/// check's own statements, or give PoCL more branches around a barrier.
void watchInTwin(Rewriting& rewriting)
{
    const bool sparesBarriers = rewriting.request.target.driver.dislikesConditionalBarriers ||
                                rewriting.result().table.ofPasses.contains(Pass::Barriers);
    const std::set<const Node*> aroundBarriers =
        nodesAround(reachableFrom(rewriting.launched()),
                    [](const Node& node) { return node.builtin.party != Party::Item; });
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (!makesLoop(node, function) || seemsToEnd(node, rewriting.proofs))
            return;
        if (sparesBarriers && aroundBarriers.contains(node.isLoop() ? &node : function.body))
            rewriting.report({.kind = FindingKind::Timeout, .isGap = true}, node.begin, node,
                             function, {});
        else
            LoopWatch(rewriting, node, function).add();
    });
}

} // namespace

template <>
void instrument<Pass::Hang>(Rewriting& rewriting)
{
    if (rewriting.request.isTwin)
        return watchInTwin(rewriting);
    if (!rewriting.request.watchesLoops)
        return;
    rewriting.forEachCheckedNode([&](const Node& node, const Function& function) {
        if (&node == function.body)
            rewriting.edits.beforeStatement(node, "int __clyde_stops = 0; ");
        if (makesLoop(node, function))
            LoopWatch(rewriting, node, function).add();
    });
}

} // namespace clyde::frontend
