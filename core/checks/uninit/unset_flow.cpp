#include "checks/uninit/unset_flow.h"

#include "checks/uninit/copying.h"

#include <algorithm>
#include <utility>

namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using TypeKind = ExpressionType::Kind;

/// The bytes of a larger variable are not told apart.
constexpr std::uint64_t mostBytes = 1024;

void markNumbers(const Type& type, std::uint64_t at, std::vector<bool>& bytes)
{
    if (type.kind == Type::Kind::Array)
        for (std::uint64_t i = 0; i < type.count && !type.fields.empty(); ++i)
            markNumbers(type.fields[0].type, at + i * type.fields[0].type.size, bytes);
    else if (type.kind == Type::Kind::Struct)
        for (const Field& field : type.fields)
            markNumbers(field.type, at + field.offset, bytes);
    else
        for (std::uint64_t i = 0;
             i < (type.isNumeric() ? type.count * infoOf(type.scalar).size : type.size); ++i)
            bytes.at(at + i) = true;
}

/// Padding does not count.
std::vector<bool> bytesOf(const ExpressionType& type)
{
    if (type.size > mostBytes)
        return {true};
    if (type.kind != TypeKind::Struct && type.kind != TypeKind::Array)
        return std::vector<bool>(filledSizeOf(type), true);
    std::vector<bool> bytes(type.size);
    markNumbers(type.layout, 0, bytes);
    return bytes;
}

/// Those of its variable that it touches; nothing if only the run can tell.
std::optional<std::vector<std::uint64_t>> bytesTouchedBy(const Access& access,
                                                         const Variable& variable)
{
    Integer start = access.offset;
    for (const Access::Index& index : access.indices) {
        if (!index.value->integer || index.stride == 0)
            return std::nullopt;
        start += index.value->integer.value_or(0) * index.stride;
    }
    if (variable.type->size > mostBytes || start < 0)
        return std::nullopt;
    std::vector<std::uint64_t> bytes;
    for (const Piece& piece : piecesOf(access))
        for (std::uint64_t i = 0; i < piece.size; ++i)
            bytes.push_back(static_cast<std::uint64_t>(start) + piece.from + i);
    return bytes;
}

} // namespace

Access pixelAccessOf(const Node& call)
{
    return {.node = &call,
            .target = &call.child(0),
            .pointer = &call.child(0),
            .kind = call.builtin.access};
}

std::vector<Access> accessesOrPixelOf(const Node& node)
{
    return node.calls(Role::Image) && node.children.size() > 1 ? std::vector{pixelAccessOf(node)}
                                                               : memoryAccessesOf(node);
}

bool isArgumentMemory(const Variable& object)
{
    return object.isParameter && object.function->kernel &&
           (object.type->isPointer() || object.type->kind == TypeKind::Image);
}

Space homeOf(const Variable& object)
{
    if (!isArgumentMemory(object))
        return object.type->space;
    return object.type->isPointer() && spaceOf(object) == Space::Local ? Space::Local
                                                                       : Space::Global;
}

bool passesMarks(const Function& function)
{
    return !function.kernel && function.enclosing == nullptr;
}

/// One pass over one function.
class UnsetFlow::Walk {
public:
    Walk(UnsetFlow& flow, const Function& function) : flow_(flow), function_(function) {}

    void run()
    {
        for (std::optional<Unset> before; before != jumped_;) {
            before = jumped_;
            now_ = {true};
            for (const Variable* parameter : function_.parameters)
                if (flow_.unsetParameters_.contains(parameter))
                    receiveUnset(*parameter);
            walk(*function_.body);
        }
        if (now_.isReached && passesMarks(function_) && canBeUnset(*function_.returnType))
            flow_.missingResults_.insert(&function_);
    }

private:
    /// What may be unset at one point of a function.
    struct Unset {
        bool isReached = false;
        std::map<const Variable*, std::vector<bool>> bytes;

        void add(const Unset& other)
        {
            isReached = isReached || other.isReached;
            for (const auto& [variable, theirs] : other.bytes) {
                std::vector<bool>& ours = bytes.try_emplace(variable, theirs).first->second;
                for (std::size_t i = 0; i < ours.size(); ++i)
                    ours[i] = ours[i] || theirs[i];
            }
        }
        bool operator==(const Unset&) const = default;
    };

    Unset leave() { return std::exchange(now_, {}); }

    bool isFollowed(const Variable& variable) const
    {
        return variable.function != nullptr && variable.original == nullptr &&
               !isArgumentMemory(variable) && canBeUnset(*variable.type) &&
               !flow_.unseen_.contains(&variable);
    }

    void unset(const Variable& variable)
    {
        if (isFollowed(variable) && now_.isReached)
            now_.bytes[&variable] = bytesOf(*variable.type);
    }

    void receiveUnset(const Variable& variable)
    {
        flow_.receiving_.insert(&variable);
        unset(variable);
    }

    void walk(const Node& node)
    {
        const bool skipsOperand = node.isLogical() || node.op == "?:";
        if (node.isLoop())
            walkLoop(node);
        else if (node.kind == Kind::Switch)
            walkSwitch(node);
        else if (node.kind == Kind::If || node.kind == Kind::Conditional || skipsOperand)
            walkChoice(node);
        else if (node.kind == Kind::Assign)
            std::for_each(node.children.rbegin(), node.children.rend(),
                          [this](const Node* part) { walk(*part); });
        else
            walkInOrder(node);
        if (node.type != nullptr)
            evaluate(node);
        else
            execute(node);
    }

    void walkInOrder(const Node& node)
    {
        if (node.kind == Kind::Case || node.kind == Kind::Label)
            now_.add(node.kind == Kind::Case ? switched_ : jumped_);
        if (node.kind == Kind::Declarator && node.variable->type->space == Space::Private)
            unset(*node.variable);
        for (const Node* child : node.children)
            walk(*child);
    }

    void walkChoice(const Node& node)
    {
        walk(node.child(0));
        const Unset before = now_;
        walk(node.child(1));
        const Unset afterFirst = std::exchange(now_, before);
        if (node.children.size() > 2)
            walk(node.child(2));
        now_.add(afterFirst);
    }

    void walkSwitch(const Node& node)
    {
        walk(node.child(0));
        const Unset outerBroken = std::exchange(broken_, now_);
        const Unset outerSwitched = std::exchange(switched_, leave());
        walk(node.child(1));
        now_.add(std::exchange(broken_, outerBroken));
        switched_ = outerSwitched;
    }

    void walkLoop(const Node& loop)
    {
        const Unset outerBroken = std::exchange(broken_, {});
        const Unset outerContinued = std::exchange(continued_, {});
        const auto test = [&, condition = conditionOf(loop)] {
            if (condition != nullptr)
                walk(*condition);
            if (condition != nullptr && condition->integer.value_or(0) == 0)
                broken_.add(now_);
        };
        if (loop.kind == Kind::For)
            walk(loop.child(0));
        for (std::optional<Unset> head; head != now_;) {
            head = now_;
            if (loop.kind != Kind::Do)
                test();
            walk(loop.kind == Kind::Do ? loop.child(0) : *loop.children.back());
            now_.add(continued_);
            if (loop.kind == Kind::For)
                walk(loop.child(2));
            if (loop.kind == Kind::Do)
                test();
            now_.add(*head);
        }
        now_ = std::exchange(broken_, outerBroken);
        continued_ = outerContinued;
    }

    void execute(const Node& node)
    {
        const auto isUnset = [this](const auto& item) { return flow_.mayBeUnset(*item.first); };
        if (node.kind == Kind::Declarator && !node.children.empty()) {
            if (std::ranges::any_of(initialisersOf(node), isUnset))
                flow_.receiving_.insert(node.variable);
            else
                now_.bytes.erase(node.variable);
        }
        if (node.kind == Kind::Return && !node.children.empty() &&
            flow_.mayBeUnset(node.child(0)) && passesMarks(function_))
            flow_.unsetResults_.insert(&function_);
        if (node.kind == Kind::Return)
            leave();
        else if (node.kind == Kind::Goto || node.kind == Kind::Break || node.kind == Kind::Continue)
            (node.kind == Kind::Goto ? jumped_ : (node.kind == Kind::Break ? broken_ : continued_))
                .add(leave());
    }

    void evaluate(const Node& node)
    {
        bool isUnset = flow_.unsetResults_.contains(node.callee) ||
                       std::ranges::any_of(sourcesOf(node), [this](const Source& source) {
                           return flow_.mayBeUnset(*source.operand);
                       });
        const std::vector<Access> accesses = accessesOrPixelOf(node);
        for (const Access& access : accesses)
            if (access.reads() && read(access))
                isUnset = loadsCopy(access) || node.calls(Role::Image);
        for (const Access& access : accesses) {
            const Node* copied = storedCopyOf(access);
            if (access.writes())
                write(access, access.count != nullptr
                                  ? flow_.readsUnset(accesses.back())
                                  : copied != nullptr && flow_.mayBeUnset(*copied));
        }
        if (isUnset && canBeUnset(*node.type))
            flow_.unsetValues_.insert(&node);
        if (const Variable* variable =
                letsAddressOut(node) ? variableAround(pathTo(node.child(0))) : nullptr;
            now_.bytes.contains(variable))
            flow_.exposed_.insert(variable);
        for (std::size_t i = 0; node.callee != nullptr && passesMarks(*node.callee) &&
                                i < std::min(node.children.size(), node.callee->parameters.size());
             ++i)
            if (flow_.mayBeUnset(node.child(i)))
                flow_.unsetParameters_.insert(node.callee->parameters[i]);
    }

    bool holdsUnsetAt(const Access& access, const Variable& variable) const
    {
        if (flow_.rewriting_.rehearsal.readsWritten(access) &&
            !flow_.receiving_.contains(&variable))
            return false;
        if (access.pointer != nullptr || variable.type->space != Space::Private)
            return flow_.exposed_.contains(&variable);
        const auto found = now_.bytes.find(&variable);
        if (found == now_.bytes.end() || flow_.spoilt_.contains(&variable))
            return flow_.spoilt_.contains(&variable);
        const auto bytes = bytesTouchedBy(access, variable);
        return !bytes || std::ranges::any_of(*bytes, [&](std::uint64_t byte) {
            return byte < found->second.size() && found->second[byte];
        });
    }

    bool read(const Access& access)
    {
        for (const Variable* object : flow_.objectsOf(access)) {
            if (holdsUnsetAt(access, *object)) {
                flow_.unsetReads_.emplace(access.node, access.target);
                flow_.addWithSharers(*object, flow_.marked_);
            }
        }
        return flow_.readsUnset(access);
    }

    void write(const Access& access, bool isUnset)
    {
        for (const Variable* object : flow_.objectsOf(access)) {
            const bool isDirect = access.pointer == nullptr && homeOf(*object) == Space::Private;
            if (isUnset)
                flow_.receiving_.insert(object);
            if (isUnset && isDirect)
                unset(*object);
            else if (isDirect)
                set(access, *object);
            if (isUnset &&
                (isArgumentMemory(*object) ? flow_.hasUnsetBuffer_ : isFollowed(*object))) {
                flow_.addWithSharers(*object, flow_.exposed_);
                if (!isDirect)
                    flow_.spoilt_.insert(object);
            }
            // Any later launch of the program may read it.
            if (flow_.rewriting_.request.isTwin && isArgumentMemory(*object) &&
                homeOf(*object) != Space::Local && flow_.exposed_.contains(object))
                flow_.addWithSharers(*object, flow_.marked_);
        }
    }

    void set(const Access& access, const Variable& variable)
    {
        const auto found = now_.bytes.find(&variable);
        if (found == now_.bytes.end())
            return;
        std::vector<bool>& unsetBytes = found->second;
        for (const std::uint64_t byte :
             bytesTouchedBy(access, variable).value_or(std::vector<std::uint64_t>()))
            if (byte < unsetBytes.size())
                unsetBytes[byte] = false;
        if (access.target->type->size == variable.type->size &&
            lanesChosenBy(*access.target).empty())
            unsetBytes.clear();
        if (std::ranges::find(unsetBytes, true) == unsetBytes.end())
            now_.bytes.erase(found);
    }

    UnsetFlow& flow_;
    const Function& function_;
    Unset now_;
    Unset broken_;
    Unset continued_;
    Unset switched_;
    /// At any `goto`.
    Unset jumped_;
};

UnsetFlow::UnsetFlow(const Rewriting& rewriting)
    : rewriting_(rewriting), pointsTo_(rewriting.launched())
{
    rewriting.forEachCheckedNode([this](const Node& node, const Function&) { survey(node); });
    exposeBuffers();
    rewriting.forEachCheckedNode(
        [this](const Node& node, const Function&) { noteBlindSpot(node); });
    std::erase_if(exposed_, [this](const Variable* object) { return unseen_.contains(object); });
    const std::vector<const Function*> functions = reachableFrom(rewriting.launched());
    for (std::size_t known = SIZE_MAX; std::exchange(known, countOfFacts()) != countOfFacts();)
        for (const Function* function : functions)
            Walk(*this, *function).run();
}

std::size_t UnsetFlow::countOfFacts() const
{
    return exposed_.size() + spoilt_.size() + unsetParameters_.size() + unsetValues_.size() +
           unsetReads_.size() + unsetResults_.size() + receiving_.size();
}

void UnsetFlow::survey(const Node& node)
{
    if (node.kind == Kind::Declarator && node.variable->type->space == Space::Local &&
        canBeUnset(*node.variable->type))
        exposed_.insert(node.variable);
    if (const Variable* variable =
            letsAddressOut(node) ? variableAround(pathTo(node.child(0))) : nullptr)
        addressed_.insert(variable);
}

void UnsetFlow::exposeBuffers()
{
    for (const Function* kernel : rewriting_.launched()) {
        for (const Variable* parameter : kernel->parameters) {
            if (isArgumentMemory(*parameter))
                addressed_.insert(parameter);
            if (homeOf(*parameter) == Space::Local)
                exposed_.insert(parameter);
        }
    }
    std::set<const Variable*> unset;
    for (const protocol::StepFacts& step : rewriting_.request.steps) {
        for (const auto& [index, buffer] : step.buffers) {
            const Variable* parameter =
                rewriting_.program.kernelNamed(step.kernel)->parameters.at(index);
            buffers_.emplace(buffer.index, parameter);
            if (buffer.isUnset)
                unset.insert(parameter);
        }
    }
    hasUnsetBuffer_ = !unset.empty();
    for (const Variable* parameter : unset)
        addWithSharers(*parameter, exposed_);
}

void UnsetFlow::noteBlindSpot(const Node& node)
{
    if (node.kind != Kind::Unfollowed && (!node.isBuiltinCall() || isUnderstoodBuiltin(node)))
        return;
    std::set<const Variable*> objects;
    for (const Node* operand : node.children) {
        if (operand->type != nullptr && operand->type->isPointer())
            objects.merge(objectsOf({.node = &node, .target = operand, .pointer = operand}));
        if (node.kind == Kind::Unfollowed && withoutParens(*operand).kind == Kind::Variable)
            objects.insert(withoutParens(*operand).variable);
    }
    if (node.calls(Role::Image) && writes(node.builtin.access) &&
        !hasOneObject(pixelAccessOf(node)))
        objects = objectsOf(pixelAccessOf(node));
    for (const Variable* object : objects)
        addWithSharers(*object, unseen_);
    if (std::ranges::any_of(objects, [this](const Variable* object) {
            return exposed_.contains(object) ||
                   (object->declarator != nullptr && object->declarator->children.empty());
        }))
        blindSpots_.push_back(&node);
}

void UnsetFlow::addWithSharers(const Variable& object, std::set<const Variable*>& set) const
{
    if ((&set != &unseen_ && unseen_.contains(&object)) || !set.insert(&object).second)
        return;
    for (const auto& [buffer, parameter] : buffers_)
        if (parameter == &object)
            for (auto [sharer, end] = buffers_.equal_range(buffer); sharer != end; ++sharer)
                addWithSharers(*sharer->second, set);
}

std::set<const Variable*> UnsetFlow::objectsOf(const Access& access) const
{
    if (access.pointer == nullptr) {
        // A kernel's pointer is always set, and stands here for its buffer.
        const Variable* variable = variableAround(access);
        return isArgumentMemory(*variable) ? std::set<const Variable*>() : std::set{variable};
    }
    PointsTo::Targets targets = pointsTo_.of(*access.pointer);
    const bool isImage = !access.pointer->type->isPointer();
    if (targets.isOpen)
        targets.objects.insert(addressed_.begin(), addressed_.end());
    std::erase_if(targets.objects, [&](const Variable* object) {
        if (isImage || object->type->kind == TypeKind::Image)
            return isImage != (object->type->kind == TypeKind::Image);
        const Space space = isArgumentMemory(*object) ? spaceOf(*object) : object->type->space;
        return spaceOf(access) != space &&
               (spaceOf(access) != Space::Generic || space == Space::Constant);
    });
    return targets.objects;
}

bool UnsetFlow::hasOneObject(const Access& access) const
{
    const PointsTo::Targets targets = pointsTo_.of(access);
    return !targets.isOpen && targets.objects.size() == 1;
}

std::set<unsigned> UnsetFlow::unseenArguments() const
{
    std::set<unsigned> parameters;
    for (const Variable* object : unseen_)
        if (isArgumentMemory(*object))
            parameters.insert(object->index);
    return parameters;
}

std::vector<const Variable*> UnsetFlow::markedObjects() const
{
    std::vector<const Variable*> objects;
    for (const Variable& variable : rewriting_.program.variables)
        if (marked_.contains(&variable))
            objects.push_back(&variable);
    return objects;
}

} // namespace clyde::frontend
