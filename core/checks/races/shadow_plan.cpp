#include "checks/races/shadow_plan.h"

#include "frontend/analysis/barriers.h"
#include "frontend/analysis/group_likeness.h"
#include "frontend/analysis/linear_form.h"
#include "frontend/analysis/points_to.h"
#include "model/text.h"

#include <algorithm>
#include <bit>
#include <fmt/core.h>
#include <numeric>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;

bool isShared(Space space)
{
    return space == Space::Global || space == Space::Local || space == Space::Generic;
}

void findPieces(SharedAccess& shared, const DriverTraits& driver)
{
    const Access& access = shared.access;
    const bool isCall = access.node->kind == Kind::Call;
    const ExpressionType& type = isCall ? *access.pointer->type->element : *access.target->type;
    const std::uint64_t laneSize = infoOf(type.scalar).size;
    if (!access.indices.empty() && access.indices.back().stride == 0 &&
        withoutParens(*access.indices.back().array).kind != Kind::Lanes) {
        shared.storesOtherLanes =
            driver.storesWholeVectors && shared.writes() && !access.indices.back().value->integer;
        shared.laneIndex = shared.storesOtherLanes ? nullptr : access.indices.back().value;
        shared.pieces = {{0, shared.storesOtherLanes ? access.size : laneSize}};
        return;
    }
    const std::vector<unsigned> lanes =
        isCall ? std::vector<unsigned>() : lanesChosenBy(*access.target);
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        if (i == 0 || lanes[i] != lanes[i - 1] + 1)
            shared.pieces.push_back({lanes[i] * laneSize, 0, i * laneSize});
        shared.pieces.back().size += laneSize;
    }
    if (lanes.empty())
        shared.pieces = {{0, access.size}};
}

/// The largest size that every access starts and ends on a multiple of.
std::uint64_t granuleOf(const SharedAccess& shared)
{
    const Access& access = shared.access;
    std::uint64_t granule =
        std::gcd(access.offset, access.pointer != nullptr ? access.alignment : 0);
    for (const Access::Index& index : access.indices)
        granule = std::gcd(granule, index.stride);
    for (const SharedAccess::Piece& piece : shared.pieces)
        granule = std::gcd(granule, std::gcd(piece.offset, piece.size));
    return granule;
}

const Node* narrowScopeOf(const Node& atomic)
{
    // The values of memory_scope_device and memory_scope_all_devices in Clang's header.
    const auto coversDevice = [](const Node& scope) {
        return scope.integer == 2 || scope.integer == 3;
    };
    const unsigned operand = atomic.builtin.scopeOperand;
    return operand > 0 && operand < atomic.children.size() && !coversDevice(atomic.child(operand))
               ? &atomic.child(operand)
               : nullptr;
}

/// The variable that `value` is assigned to, whole or in part.
const Variable* receiverOf(const Node& value)
{
    const Node* user = &value;
    while (user->parent->kind == Kind::Paren || user->parent->kind == Kind::Cast ||
           user->parent->kind == Kind::OtherExpression)
        user = user->parent;
    if (user->parent->kind == Kind::Declarator)
        return user->parent->variable;
    return user->parent->is(Kind::Assign, "=") ? variableAround(pathTo(user->parent->child(0)))
                                               : nullptr;
}

/// `old = *p; do ... while (atomic_cmpxchg(p, old, next) != old)`. OpenCL 1 has no atomic load, and
/// the exchange finds out if the value is stale, so such a read counts as atomic.
bool startsExchangeLoop(const Access& read, const Function& function)
{
    const Variable* pointer = read.pointer != nullptr ? rootVariableOf(*read.pointer) : nullptr;
    if (read.node->kind != Kind::Load || pointer == nullptr || receiverOf(*read.node) == nullptr)
        return false;
    std::set<const Variable*> holders{receiverOf(*read.node)};
    const auto holdsIt = [&](const Node& node) {
        return node.kind == Kind::Load && holders.contains(variableAround(pathTo(node.child(0))));
    };
    return anyNode(*function.body, [&](const Node& node) {
        if (holdsIt(node) && receiverOf(node) != nullptr)
            holders.insert(receiverOf(node));
        if (!node.calls(Role::Atomic, Operation::CompareExchange) ||
            node.begin < read.node->begin || rootVariableOf(node.child(0)) != pointer ||
            !anyNode(node.child(1), holdsIt))
            return false;
        const Node* loop = &node;
        while (loop != nullptr && !loop->isLoop())
            loop = loop->parent;
        return loop != nullptr;
    });
}

bool hasUnknownEvent(const Node& node)
{
    const auto isEvent = [](const Node* part) {
        return part->type != nullptr && part->type->isEvent;
    };
    return node.isBuiltinCall() && !node.calls(Role::Copy) &&
           (isEvent(&node) || std::ranges::any_of(node.children, isEvent));
}

bool mayWriteUnseen(const Node& node)
{
    const auto mayBeLocal = [](const Node* operand) {
        return operand->type->isPointer() && (operand->type->element->space == Space::Local ||
                                              operand->type->element->space == Space::Generic);
    };
    return node.isBuiltinCall() && !isUnderstoodBuiltin(node) &&
           std::ranges::any_of(node.children, mayBeLocal);
}

bool isResultUsed(const Node& node)
{
    const Node& user = *parentBeyondParens(node);
    if (user.type != nullptr)
        return user.type->kind != ExpressionType::Kind::Void || user.kind == Kind::Call;
    const bool isCondition =
        (user.kind == Kind::If || user.kind == Kind::Switch || user.isLoop()) &&
        isInside(node, user.child(user.kind == Kind::For || user.kind == Kind::Do ? 1 : 0));
    return isCondition || user.kind == Kind::Declarator || user.kind == Kind::Return;
}

/// The atomics of OpenCL 2 order other accesses, unless they are told to be relaxed.
bool ordersMemory(const Node& atomic)
{
    const std::size_t order = atomic.builtin.orderOperand;
    return order > 0 && (order >= atomic.children.size() || atomic.child(order).integer != 0);
}

/// A work-item can wait for another only if it looks at what the other stores.
bool observesOthers(const Node& node)
{
    if (node.calls(Role::Atomic))
        return isResultUsed(node);
    if (node.kind != Kind::Load || !node.child(0).type->isVolatile)
        return false;
    const Node* statement = &node;
    while (statement->parent->type != nullptr || statement->kind == Kind::Declarator)
        statement = statement->parent;
    if (statement->parent->kind == Kind::If && &statement->parent->child(0) == statement)
        return true;
    // `while (!*flag)`, or `do seen = *flag; while (!seen)`.
    while (statement != nullptr && statement->kind != Kind::While && statement->kind != Kind::Do &&
           !(statement->kind == Kind::For && statement->child(2).kind == Kind::Empty))
        statement = statement->parent;
    return statement != nullptr;
}

class ShadowPlanner {
public:
    explicit ShadowPlanner(Rewriting& rewriting)
        : rewriting_(rewriting), request_(rewriting.request), pointsTo_(rewriting.launched()),
          intervals_(rewriting.launched()), likeness_(rewriting.program, rewriting.launched())
    {
    }

    ShadowPlan plan()
    {
        surveyProgram();
        for (const Function* kernel : rewriting_.launched())
            addKernel(*kernel);
        families_.resize(plan_.variables.size());
        std::iota(families_.begin(), families_.end(), 0U);
        for (const protocol::StepFacts& step : request_.steps)
            joinAliases(step);
        rewriting_.forEachCheckedNode([this](const Node& node, const Function& function) {
            for (const Access& access : accessesWithVariablesOf(node))
                addAccess(access, function);
            if (node.calls(Role::Image))
                addPixelAccess(node, function);
        });
        plan_.firstSlots = plan_.slotCounts = std::vector<unsigned>(families_.size());
        for (unsigned object = 0; object < families_.size(); ++object)
            if (families_[object] == object)
                planFamily(object);
        for (SharedAccess& shared : plan_.accesses)
            std::erase_if(shared.targets, [&](const SharedAccess::Target& target) {
                return plan_.table.objects[target.object].words == 0 ||
                       (target.isAlone && !target.needsSet && (pinpoints() || !shared.writes()));
            });
        std::erase_if(plan_.accesses,
                      [](const SharedAccess& shared) { return shared.targets.empty(); });
        placeNearWords();
        plan_.table.marksItems = marked_ != nullptr;
        if (marked_ != nullptr)
            plan_.markedPlace = marked_->where;
        return std::move(plan_);
    }

private:
    struct Use {
        SharedAccess* shared;
        SharedAccess::Target* target;
    };

    bool pinpoints() const
    {
        return request_.isFor<protocol::purpose::Pinpoint>() != nullptr ||
               (marked_ != nullptr && marked_->kind == FindingKind::DataRace);
    }

    void surveyProgram()
    {
        const Program& program = rewriting_.program;
        plan_.followsCopies = std::ranges::none_of(program.nodes, hasUnknownEvent);
        plan_.seesAllWrites = plan_.followsCopies;
        plan_.namesSubGroupScope = contains(program.text, "memory_scope_sub_group");
        rewriting_.forEachCheckedNode([&](const Node& node, const Function& function) {
            if (node.calls(Role::Atomic, Operation::CompareExchange))
                exchangers_.insert(&function);
            plan_.seesAllWrites = plan_.seesAllWrites && !mayWriteUnseen(node);
            if (node.calls(Role::Copy) && !plan_.followsCopies)
                rewriting_.leaveUnchecked(node, "races with this copy");
            const bool ordersSubGroup =
                (node.calls(Role::Barrier) && node.builtin.party == Party::SubGroup) ||
                (plan_.namesSubGroupScope && narrowScopeOf(node) != nullptr);
            if (ordersSubGroup && marked_ != nullptr)
                rewriting_.leaveUnchecked(node, "which work-items race within one sub-group");
            if (ordersSubGroup && subGroupOrder_ == nullptr)
                subGroupOrder_ = &node;
        });
        plan_.followsSubGroups =
            subGroupOrder_ != nullptr && pinpoints() && !request_.target.driver.lacksWideAtomics;
    }

    unsigned objectFor(const Variable& variable)
    {
        const auto [entry, isNew] = objects_.try_emplace(&variable, plan_.variables.size());
        if (!isNew)
            return entry->second;
        ShadowedObject object{.name = variable.name, .isLocal = spaceOf(variable) == Space::Local};
        object.isImage = variable.type->kind == ExpressionType::Kind::Image;
        const ExpressionType* element =
            variable.isParameter && !object.isImage ? variable.type->element : variable.type;
        if (variable.isParameter)
            object.parameter = variable.index;
        else
            object.size = element->size;
        for (; element->kind == ExpressionType::Kind::Array; element = element->element)
            object.shape.push_back(element->length);
        if (variable.isParameter)
            object.shape.insert(object.shape.begin(), 0);
        object.elementSize = object.isImage ? 1 : std::max<std::uint64_t>(element->size, 1);
        plan_.table.objects.push_back(std::move(object));
        plan_.variables.push_back(&variable);
        return entry->second;
    }

    void addKernel(const Function& kernel)
    {
        ShadowedKernel& entry = plan_.table.kernels[kernel.name];
        const std::vector<const Function*> functions = reachableFrom({&kernel});
        for (const Variable& variable : rewriting_.program.variables) {
            const bool isReached =
                variable.function == nullptr ||
                std::ranges::find(functions, variable.function) != functions.end();
            const bool isOwn = !variable.isParameter || variable.function == &kernel;
            const bool isArgument =
                variable.isParameter && (spaceOf(variable) == Space::Constant ||
                                         variable.type->kind == ExpressionType::Kind::Image);
            if (!isReached || !isOwn || !(isShared(spaceOf(variable)) || isArgument))
                continue;
            entry.objects.push_back(objectFor(variable));
            for (const Function* function : functions)
                reachable_[function].insert(entry.objects.back());
        }
        surveyOrder(functions, entry);
    }

    void surveyOrder(const std::vector<const Function*>& functions, ShadowedKernel& entry)
    {
        const Node* fence = nullptr;
        bool observes = false;
        const auto noteOf = [this](const Node& node) {
            const std::string reason = fmt::format("races that `{}` may rule out", node.name);
            rewriting_.leaveUnchecked(node, reason);
            return Note{rewriting_.map.locate(node.begin), node.name};
        };
        for (const Function* function : functions) {
            forEachNode(*function->body, [&](const Node& node) {
                observes = observes || observesOthers(node);
                if (!node.isBuiltinCall())
                    return;
                const bool orders =
                    node.calls(Role::Fence) ||
                    (node.calls(Role::Atomic) && ordersMemory(node) && isResultUsed(node));
                fence = fence == nullptr && orders ? &node : fence;
                for (const Space space : {Space::Global, Space::Local})
                    if (isBarrier(node) && fences(node, space) == false)
                        (space == Space::Local ? entry.barriersWithoutLocalFence
                                               : entry.barriersWithoutGlobalFence)
                            .push_back(rewriting_.map.locate(node.begin));
            });
        }
        if (fence != nullptr && observes)
            entry.handMadeOrder = noteOf(*fence);
        else if (subGroupOrder_ != nullptr && request_.target.driver.lacksWideAtomics)
            entry.handMadeOrder = noteOf(*subGroupOrder_);
    }

    /// Parameters that are given one buffer share one shadow.
    void joinAliases(const protocol::StepFacts& step)
    {
        const Function& kernel = *rewriting_.program.kernelNamed(step.kernel);
        for (const auto& [first, second] : step.aliases) {
            const auto a = objects_.find(kernel.parameters.at(first));
            const auto b = objects_.find(kernel.parameters.at(second));
            if (a != objects_.end() && b != objects_.end())
                std::ranges::replace(families_, unsigned{families_[b->second]},
                                     unsigned{families_[a->second]});
        }
    }

    void addAccess(const Access& access, const Function& function)
    {
        const Variable* root = variableAround(access);
        const Space space = spaceOf(access);
        if (access.size == 0 || (!isShared(space) && space != Space::Constant) ||
            (access.count != nullptr && !plan_.followsCopies))
            return;
        const PointsTo::Targets targets =
            root != nullptr ? pointsTo_.around(*access.target) : pointsTo_.of(*access.pointer);
        SharedAccess shared{access, &function,
                            access.node->calls(Role::Atomic) &&
                                access.target == &access.node->child(0) &&
                                access.node->builtin.operation != Operation::Initialise};
        shared.scope = shared.isAtomic ? narrowScopeOf(*access.node) : nullptr;
        shared.isAtomic = shared.isAtomic ||
                          (exchangers_.contains(&function) && startsExchangeLoop(access, function));
        findPieces(shared, request_.target.driver);
        for (const unsigned object : reachable_[&function]) {
            const Variable& variable = *plan_.variables[object];
            if (targets.objects.contains(&variable) ||
                (targets.isOpen && !plan_.table.objects[object].isImage &&
                 (space == Space::Generic || space == spaceOf(variable))))
                shared.targets.push_back({object});
        }
        shared.isInRange = !targets.isOpen && targets.objects.size() == 1 &&
                           space != Space::Generic && rewriting_.guardsArguments();
        plan_.accesses.push_back(std::move(shared));
    }

    /// An image that is read through a sampler cannot be written.
    void addPixelAccess(const Node& call, const Function& function)
    {
        if (call.children.size() < 2 || !call.child(1).type->isInteger())
            return;
        const Node& image = call.child(0);
        const PointsTo::Targets targets = pointsTo_.of(image);
        if (targets.isOpen || targets.objects.size() != 1 || variableOf(image) == nullptr ||
            !objects_.contains(*targets.objects.begin())) {
            if (writes(call.builtin.access))
                rewriting_.leaveUnchecked(call,
                                          "races on this image, which is not always the same one");
            return;
        }
        plan_.accesses.push_back(
            {.access = {.node = &call, .target = &image, .kind = call.builtin.access, .size = 1},
             .function = &function,
             .pieces = {{0, 1}},
             .targets = {{objects_.at(*targets.objects.begin())}}});
    }

    /// `out[get_global_id(0)]` needs no shadow.
    bool isPrivateToEachItem(unsigned family, const std::vector<Use>& uses)
    {
        const Variable& variable = *plan_.variables[family];
        if (!request_.usesProofs || request_.steps.empty() || !variable.isParameter ||
            rewriting_.isCalled(*variable.function))
            return false;
        return std::ranges::all_of(request_.steps, [&](const protocol::StepFacts& step) {
            if (step.kernel != variable.function->name)
                return true;
            LinearForms forms(
                proofs_.try_emplace(&step, rewriting_.program, std::vector{step}).first->second,
                step);
            std::vector<LinearForm> all;
            for (const Use& use : uses)
                if (const auto form = forms.ofAccess(use.shared->access))
                    all.push_back(*form);
            return all.size() == uses.size() && LinearForms::arePrivate(all);
        });
    }

    bool isAlikeInAllGroups(unsigned object, const std::vector<Use>& uses) const
    {
        const Function* kernel = plan_.variables[object]->function;
        if (!request_.usesProofs || pinpoints() || marked_ != nullptr ||
            !plan_.table.objects[object].isLocal || kernel == nullptr ||
            rewriting_.isCalled(*kernel))
            return false;
        // Left to choose, a driver may make the last group smaller.
        const auto leavesSizeOpen = [&](const protocol::StepFacts& step) {
            return step.kernel == kernel->name && (!step.range.local || step.mayBeUneven);
        };
        return std::ranges::none_of(request_.steps, leavesSizeOpen) &&
               likeness_.hasAlikeBarriers(*kernel) &&
               std::ranges::all_of(
                   uses, [this](const Use& use) { return likeness_.isAlike(use.shared->access); });
    }

    bool isWanted(unsigned family, const std::vector<Use>& uses) const
    {
        if (marked_ != nullptr)
            return std::ranges::any_of(uses, [this](const Use& use) {
                return rewriting_.map.locate(focusOf(use.shared->access)) == marked_->where;
            });
        const auto* suspects = request_.isFor<protocol::purpose::Pinpoint>();
        return suspects == nullptr || std::ranges::any_of(suspects->objects, [&](unsigned object) {
                   return families_.at(object) == family;
               });
    }

    bool isFreeOfRaces(unsigned family, const std::vector<Use>& uses)
    {
        const auto writes = [](const Use& use) { return use.shared->writes(); };
        const auto isWideAtomic = [](const Use& use) {
            return use.shared->isAtomic && use.shared->scope == nullptr;
        };
        const auto isRehearsed = [this](const Use& use) {
            return rewriting_.rehearsal.isFreeOfRaces(*plan_.variables[use.target->object]) &&
                   rewriting_.rehearsal.hasFollowed(use.shared->access);
        };
        if (std::ranges::all_of(uses, isRehearsed) ||
            (request_.usesProofs && std::ranges::all_of(uses, isWideAtomic)))
            return true;
        return !plan_.table.objects[family].isLocal &&
               (std::ranges::none_of(uses, writes) || isPrivateToEachItem(family, uses));
    }

    /// Whether it reads local memory in an interval in which nothing writes that.
    bool readsInPeace(const Use& use, const std::vector<Use>& uses) const
    {
        // A copy outlasts the interval that it starts in.
        const auto disturbs = [&](const Use& other) {
            return other.shared->access.count != nullptr ||
                   (other.shared->writes() &&
                    intervals_.mayShareInterval(*use.shared->access.node,
                                                *other.shared->access.node));
        };
        return request_.usesProofs && !use.shared->writes() && std::ranges::none_of(uses, disturbs);
    }

    void planFamily(unsigned family)
    {
        std::vector<Use> uses;
        for (SharedAccess& shared : plan_.accesses)
            for (SharedAccess::Target& target : shared.targets)
                if (families_[target.object] == family)
                    uses.push_back({&shared, &target});
        const bool isLocal = plan_.table.objects[family].isLocal;
        if (uses.empty() || !isWanted(family, uses))
            return;
        const bool isFree = isFreeOfRaces(family, uses);
        const bool followsSetting = isLocal && !pinpoints() && plan_.seesAllWrites &&
                                    !request_.checks.contains(Check::Uninit);
        std::uint64_t finest = 0;
        for (const Use& use : uses) {
            finest = std::gcd(finest, granuleOf(*use.shared));
            use.target->isAlone = isFree || (isLocal && readsInPeace(use, uses));
            use.target->needsSet = followsSetting && !use.shared->overwrites() &&
                                   !rewriting_.rehearsal.readsWritten(use.shared->access);
        }
        if (isFree &&
            std::ranges::none_of(uses, [](const Use& use) { return use.target->needsSet; }))
            return;

        // The first run only has to suspect a race, so one word for each element will do. Local
        // memory is small, and needs each part's own word to tell what has been set. A twin may get
        // no second run.
        const std::uint64_t granule =
            isLocal || pinpoints() || request_.isTwin
                ? finest
                : std::max(finest, plan_.table.objects[family].elementSize);
        const auto firstSlot = static_cast<unsigned>(plan_.table.slots.size());
        for (const Use& use : uses) {
            use.target->coversWholeGranules = granule == finest;
            if (pinpoints() && !use.target->isAlone)
                addSlot(use);
        }
        const auto slots = static_cast<unsigned>(plan_.table.slots.size() - firstSlot);
        const auto readsAtomically = [](const Use& use) {
            return use.shared->isAtomic && (!use.shared->writes() || use.shared->mayNotWrite());
        };
        for (unsigned member = 0; member < families_.size(); ++member) {
            if (families_[member] != family)
                continue;
            ShadowedObject& object = plan_.table.objects[member];
            object.granule = granule;
            object.words = pinpoints() ? slots * race_log::entryWords(plan_.followsSubGroups) : 1;
            object.firstRunIsExact = granule == finest &&
                                     std::ranges::none_of(uses, readsAtomically) &&
                                     subGroupOrder_ == nullptr;
            object.isAlikeInAllGroups = isAlikeInAllGroups(member, uses);
            plan_.firstSlots[member] = firstSlot;
            plan_.slotCounts[member] = slots;
        }
    }

    void addSlot(const Use& use)
    {
        const Access& access = use.shared->access;
        const Offset focus = focusOf(access);
        use.target->slot = static_cast<unsigned>(plan_.table.slots.size());
        plan_.table.slots.push_back({rewriting_.map.locate(focus), rewriting_.map.macrosAt(focus),
                                     outermostOf(*use.shared->function).index, access.kind,
                                     use.shared->isAtomic, access.target->type->isVolatile,
                                     access.count != nullptr, use.shared->scope != nullptr,
                                     use.shared->storesOtherLanes});
    }

    /// Beside the user's local memory if there is room in every step, and else in global memory.
    void placeNearWords()
    {
        constexpr std::uint64_t roomForDriver = 1024;
        ShadowTable& table = plan_.table;
        std::uint64_t largestGroup = request_.steps.empty() ? 4096 : 1;
        table.hasNearWords = !pinpoints() && !request_.target.isShortOfRoom &&
                             std::ranges::any_of(table.objects, [](const ShadowedObject& object) {
                                 return object.isLocal && object.words > 0;
                             });
        for (const protocol::StepFacts& step : request_.steps) {
            std::uint64_t bytes = roomForDriver;
            for (const unsigned index : table.kernels.at(step.kernel).objects) {
                const ShadowedObject& object = table.objects[index];
                const std::uint64_t size = object.parameter
                                               ? step.arguments.at(*object.parameter).value_or(0)
                                               : object.size;
                bytes += object.isLocal ? size + size / object.granule * object.words * 4 : 0;
            }
            table.hasNearWords = table.hasNearWords && bytes <= request_.target.localMemory;
            largestGroup = std::max(largestGroup, step.maxGroupSize);
        }
        plan_.itemBits = static_cast<unsigned>(std::bit_width(largestGroup));
        table.hasNearWords = table.hasNearWords && plan_.itemBits <= 20;
        table.nearIntervals = table.hasNearWords ? 1U << (32 - 6 - plan_.itemBits) : UINT64_MAX;
    }

    Rewriting& rewriting_;
    const protocol::Rewrite& request_;
    const protocol::purpose::Failing* marked_ = request_.isFor<protocol::purpose::Failing>();
    /// The first call that orders accesses only within a sub-group.
    const Node* subGroupOrder_ = nullptr;
    std::set<const Function*> exchangers_;
    PointsTo pointsTo_;
    BarrierIntervals intervals_;
    GroupLikeness likeness_;
    ShadowPlan plan_;
    std::map<const Variable*, unsigned> objects_;
    /// The objects of the kernels that reach each function.
    std::map<const Function*, std::set<unsigned>> reachable_;
    /// For each object, one of those that may be the same buffer; the same one for them all.
    std::vector<unsigned> families_;
    std::map<const protocol::StepFacts*, Proofs> proofs_;
};

} // namespace

ShadowPlan planShadow(Rewriting& rewriting)
{
    return ShadowPlanner(rewriting).plan();
}

} // namespace clyde::frontend
