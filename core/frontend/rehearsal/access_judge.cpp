#include "frontend/rehearsal/access_judge.h"

#include "frontend/analysis/barriers.h"

#include <algorithm>

namespace clyde::frontend {
namespace {

Touch::Kind kindOf(const Access& access)
{
    const Node& node = *access.node;
    const unsigned scope = node.builtin.scopeOperand;
    if (node.calls(Role::Atomic) && access.target == &node.child(0) &&
        node.builtin.operation != Operation::Initialise &&
        (scope == 0 || scope >= node.children.size()))
        return Touch::Atomic;
    return access.writes() ? Touch::Write : Touch::Read;
}

bool isArgument(const Variable& object)
{
    return object.isParameter && object.function->kernel && object.type->isPointer();
}

/// Whether it leaves none of the bytes or lanes that it names as they were.
bool fillsAll(const Access& access)
{
    const Node& node = *access.node;
    if (node.kind == Node::Kind::Call)
        return access.kind == AccessKind::Write && !node.calls(Role::Atomic) &&
               !access.pointer->type->element->hasPadding;
    return node.is(Node::Kind::Assign, "=") && !access.target->type->hasPadding &&
           std::ranges::none_of(access.indices,
                                [](const Access::Index& index) { return index.stride == 0; });
}

} // namespace

Held AccessJudge::addressOf(const Variable* variable)
{
    return variable == nullptr || isArgument(*variable) ? Held() : Held{{0}, variable};
}

Term AccessJudge::sizeOf(const Variable& object) const
{
    const auto& arguments = script_.step.leastArguments();
    const std::uint64_t size =
        !isArgument(object)
            ? object.type->size
            : (object.index < arguments.size() ? arguments[object.index].value_or(0) : 0);
    return static_cast<Term>(std::min<std::uint64_t>(size, largestTerm));
}

void AccessJudge::judgeResult(const Node& operation, const Spread& result, const Crowd& crowd)
{
    if (!numbers_.arithmetic.isWithin(result, {-largestTerm, largestTerm}, crowd))
        doubts_.unknownResults.insert(&operation);
}

void AccessJudge::passBarrier(const Node& barrier, const Crowd& crowd)
{
    barriersOrder_ = barriersOrder_ && std::ranges::min(crowd) == Presence::Surely;
    localInterval_ += barriersOrder_ && fences(barrier, Space::Local) == true ? 1 : 0;
    globalInterval_ += barriersOrder_ && fences(barrier, Space::Global) == true ? 1 : 0;
}

void AccessJudge::judge(const Access& access, const std::vector<Held>& operands, Scene& scene)
{
    using Claim = Proofs::Claim;
    const Crowd& crowd = scene.crowd;
    SpreadArithmetic& arithmetic = numbers_.arithmetic;
    bool isMade = true;
    const auto require = [&](Claim claim, const Node& node, bool holds) {
        if (holds || script_.proofs.isProved(claim, node))
            return;
        isMade = false;
        doubts_.outside.emplace(claim, &node);
    };

    const Held start = access.pointer != nullptr ? operands[access.pointer->id]
                                                 : addressOf(variableAround(access));
    Spread address = numbers_.moved(start.number, {static_cast<Term>(access.offset)}, 1, crowd);
    for (const Access::Index& index : access.indices) {
        const Spread& value = operands[index.value->id].number;
        if (index.stride > 0)
            address = numbers_.moved(address, value, static_cast<Term>(index.stride), crowd);
        if (index.length > 0)
            require(Claim::IndexInBounds, *index.value,
                    arithmetic.isWithin(value, {0, static_cast<Term>(index.length) - 1}, crowd));
    }
    const bool fits =
        start.object != nullptr && access.count == nullptr &&
        arithmetic.isWithin(address, {0, sizeOf(*start.object) - static_cast<Term>(access.size)},
                            crowd);
    if (access.pointer != nullptr)
        require(Claim::PointerInBounds, *access.pointer,
                fits && !start.isNarrowed &&
                    (!mayBeMisaligned(access, script_.program) ||
                     start.number.bits() % access.alignment == 0));

    if (start.object == nullptr) {
        doubts_.lost.insert(access.target);
        return;
    }
    const Touch touch{fits ? address : Spread(), access.size, kindOf(access),
                      isMade && fillsAll(access)};
    if (const auto shared = script_.shared().find(start.object); shared != script_.shared().end())
        touchShared(access, *shared->second, touch, crowd);
    else if (!script_.asksAboutUnset || !touchPrivate(access, *start.object, touch, scene))
        doubts_.readingUnwritten.insert(access.target);
}

void AccessJudge::touchShared(const Access& access, const Variable& object, Touch touch,
                              const Crowd& crowd)
{
    const bool isLocal = spaceOf(object) == Space::Local;
    touch.interval = isLocal ? localInterval_ : globalInterval_;
    touch.fills = touch.fills && lanesChosenBy(*access.target).empty();
    if (doubts_.racing.contains(&object) || (!isLocal && !touch.address.isKnown())) {
        doubts_.racing.insert(&object);
        doubts_.readingUnwritten.insert(access.target);
        return;
    }
    SharedUse& use = uses_
                         .try_emplace({&object, isLocal ? nullptr : touch.address.ofGroup},
                                      sizeOf(object), effort_)
                         .first->second;
    const bool wasFilled = access.size > 0 && use.add(touch, crowd);
    // A copy outlasts the interval that it starts in.
    if (use.mayRace() || access.count != nullptr || (isLocal && !knowsGroups_))
        doubts_.racing.insert(&object);
    if (isLocal && wasFilled)
        doubts_.readingLocal.emplace(access.target, &object);
    else
        doubts_.readingUnwritten.insert(access.target);
}

/// Returns whether its bytes had been written.
bool AccessJudge::touchPrivate(const Access& access, const Variable& object, const Touch& touch,
                               Scene& scene)
{
    constexpr std::uint64_t mostBytes = 1U << 14U;
    if (!Script::startsUnset(object) || object.type->size > mostBytes)
        return !Script::startsUnset(object) && !isArgument(object) && !object.isRegister &&
               object.type->space == Space::Private;
    const auto size = static_cast<Term>(touch.size);
    const Bounds starts = numbers_.arithmetic.boundsOf(touch.address, scene.crowd)
                              .value_or(Bounds{0, sizeOf(object) - size});
    std::shared_ptr<std::vector<bool>>& written = scene.variables[script_.slotOf(object)].written;
    bool wasWritten = starts.low <= starts.high && written;
    for (Term byte = starts.low; wasWritten && byte < starts.high + size; ++byte)
        wasWritten = (*written)[static_cast<std::size_t>(byte)];
    effort_.spendOnTerms(static_cast<std::size_t>(std::max<Term>(starts.high - starts.low, 0)));
    if (wasWritten || !touch.fills || !touch.address.isKnown() || starts.low != starts.high)
        return wasWritten;

    if (written.use_count() != 1)
        written = std::make_shared<std::vector<bool>>(
            written ? *written : std::vector<bool>(object.type->size));
    const std::vector<unsigned> lanes = lanesChosenBy(*access.target);
    const Term laneSize = infoOf(access.target->type->scalar).size;
    for (Term byte = 0; byte < size; ++byte)
        if (lanes.empty() || std::ranges::count(lanes, byte / laneSize) > 0)
            (*written)[static_cast<std::size_t>(starts.low + byte)] = true;
    return false;
}

} // namespace clyde::frontend
