#include "checks/uninit/copying.h"
#include "checks/uninit/marked_memory.h"
#include "frontend/instrument/pass.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

// Finds uses of values that nothing has set. marks.cl has the marks; this copies them beside each
// copy of a value, and tests them at each use. An expression that may be unset leaves its marks in
// an array of its own, for its parent to take.
namespace clyde::frontend {
namespace {

using Kind = Node::Kind;
using Place = MarkedMemory::Place;

std::string marksAt(const std::string& array, std::uint64_t offset = 0)
{
    return fmt::format("__CLYDE_OWN_MARKS({}, {})", array, offset);
}

/// Like all steps here, it ends with a comma.
std::string fill(const std::string& array, std::uint64_t size, const std::string& mark)
{
    return Place{.space = "private", .marks = marksAt(array), .at = "0"}.call("fill", 0, size,
                                                                              mark);
}

std::string copy(const std::string& from, const std::string& to, const Piece& piece)
{
    return Place{.space = "private", .marks = marksAt(to), .at = "0"}.call(
        "put", piece.to, piece.size, marksAt(from, piece.from));
}

std::string highestIn(const std::string& array, std::uint64_t size)
{
    return fmt::format("__clyde_highest_mark({}, {})", marksAt(array), size);
}

/// Whether the access gives its bytes a value that does not come from their old one.
bool overwrites(const Access& access)
{
    return !access.reads() || access.node->calls(Role::Atomic, Operation::Exchange);
}

bool isResultDropped(const Node& value)
{
    const Fate fate = fateOf(value);
    return fate == Fate::Dropped || (fate == Fate::Passed && isResultDropped(*value.parent));
}

class UninitCheck {
public:
    explicit UninitCheck(Rewriting& rewriting)
        : rewriting_(rewriting), edits_(rewriting.edits), flow_(rewriting),
          memory_(rewriting, flow_)
    {
    }

    void run()
    {
        for (const Node* node : flow_.blindSpots())
            rewriting_.leaveUnchecked(*node, "whether the memory that this is given has been set");
        rewriting_.result().writtenUnmarked = flow_.unseenArguments();
        const auto lacksResult = [this](const Function& function) {
            return flow_.mayReturnNothing(function);
        };
        if (flow_.markedObjects().empty() &&
            std::ranges::none_of(rewriting_.program.functions, lacksResult))
            return;
        for (const Function* function : reachableFrom(rewriting_.launched())) {
            function_ = function;
            visit(*function->body);
        }
        for (const Function& function : rewriting_.program.functions)
            passMarksTo(function);
        rewriting_.result().table.ofPasses[Pass::Uninit] = packed(memory_.finish());
    }

private:
    /// Children first, so that their marks are known.
    void visit(const Node& node)
    {
        for (const Node* child : node.children)
            visit(*child);
        if (node.kind == Kind::Declarator && memory_.isMarked(*node.variable) &&
            node.variable->type->space == Space::Private)
            followDeclarator(node);
        if (node.kind == Kind::Return && !node.children.empty() && returnsMarks(*function_))
            followReturn(node.child(0));
        if (node.type == nullptr)
            return;
        const std::vector<Access> accesses = accessesOrPixelOf(node);
        if (node.calls(Role::Copy) && accesses.size() == 2)
            return followCopy(accesses[0], accesses[1]);
        std::string steps;
        for (const Access& access : accesses)
            steps += follow(access);
        if (!steps.empty())
            edits_.wrap(node, "(" + steps, ")");
        if (node.callee != nullptr && returnsMarks(*node.callee))
            followResult(node);
        if (flow_.mayBeUnset(node) && (accesses.empty() || node.isWrite()))
            followValue(node);
    }

    std::string newArray(const Node& user, std::uint64_t size)
    {
        memory_.keepApart(size);
        return edits_.declare(user, fmt::format("uchar {{}}[__CLYDE_MARKS({})] = {{0}}", size));
    }

    void afterwards(const Node& value, const std::string& steps)
    {
        edits_.capture(value, [&](const std::string&) { return steps + "0"; });
    }

    // Values.

    /// Null if it is set.
    const std::string* marksOf(const Node* value) const
    {
        const auto found = marks_.find(value);
        return found != marks_.end() ? &found->second : nullptr;
    }

    void followValue(const Node& node)
    {
        if (node.callee == nullptr)
            gatherSources(node);
        if (marksOf(&node) != nullptr && fateOf(node) == Fate::Used)
            afterwards(node, testOf(node, *node.type, marks_.at(&node), pixelIn(node), ""));
    }

    /// Where `read_imagef(...).x` comes from.
    std::vector<Place> pixelIn(const Node& value)
    {
        const Node& whole = value.kind == Kind::Lanes ? withoutParens(value.child(0)) : value;
        return whole.calls(Role::Image) ? origins_[&whole] : std::vector<Place>();
    }

    void gatherSources(const Node& node)
    {
        const std::vector<Source> sources = sourcesOf(node);
        const bool keepsAll = sources.size() == 1 && sources[0].pieces.size() == 1 &&
                              sources[0].operand->type->size == node.type->size &&
                              node.kind != Kind::Lanes;
        const std::string array = keepsAll ? "" : newArray(node, node.type->size);
        for (const auto& [operand, pieces] : sources) {
            const std::string* from = marksOf(operand);
            if (from == nullptr)
                continue;
            if (keepsAll)
                return void(marks_[&node] = *from);
            std::string steps =
                pieces.empty()
                    ? fill(array, node.type->size, highestIn(*from, filledSizeOf(*operand->type)))
                    : "";
            for (const Piece& piece : pieces) {
                memory_.keepApart(piece.from | piece.to | piece.size);
                steps += copy(*from, array, piece);
            }
            afterwards(*operand, steps);
            marks_[&node] = array;
        }
        if (node.kind == Kind::Conditional)
            edits_.wrap(node.child(0), "(" + fill(array, node.type->size, "0"), ")");
    }

    /// `places` are where the value comes from, if straight from memory.
    std::string testOf(const Node& value, const ExpressionType& type, const std::string& marks,
                       const std::vector<Place>& places, const std::string& cure)
    {
        const bool isVector = type.kind == ExpressionType::Kind::Number && type.lanes > 1;
        const bool isUpdate = value.isWrite() && value.op != "=";
        const std::uint64_t laneSize = isVector ? infoOf(type.scalar).size : type.size;
        const unsigned wanted = value.type == &type && !isUpdate
                                    ? usedLanesOf(value) & storedLanesOf(value)
                                    : UINT32_MAX;
        memory_.keepApart(wanted != UINT32_MAX ? laneSize : 0);
        const std::string lanes =
            fmt::format("__clyde_unset_lanes({}, {}, {}, {}u)", marksAt(marks),
                        isVector ? type.lanes : 1, laneSize, wanted);
        const UnsetUse use{.how = isUpdate || value.calls(Role::Atomic) ? "in arithmetic"
                                                                        : useInWords(value),
                           .lanes = isVector ? type.lanes : 1};
        return fmt::format("__CLYDE_UNLIKELY({}) ? ({}, {}0) : 0, ", lanes,
                           report(isUpdate ? value.child(0) : value, use,
                                  highestIn(marks, filledSizeOf(type)), lanes, places),
                           cure);
    }

    /// An image takes only the lanes for which it has channels.
    unsigned storedLanesOf(const Node& value) const
    {
        const Node& user = *value.parent;
        if (!user.calls(Role::Image) || !writes(user.builtin.access) ||
            &value != user.children.back())
            return UINT32_MAX;
        unsigned lanes = 0;
        for (const protocol::BufferFacts& image :
             rewriting_.buffersOf(flow_.objectsOf(pixelAccessOf(user))))
            for (const ChannelOrder& order : allChannelOrders())
                for (const char channel : order.code == image.channelOrder ? order.channels : "")
                    lanes |= 1U << std::string_view("rgba").find(channel);
        return lanes != 0 ? lanes : UINT32_MAX;
    }

    std::string report(const Node& value, const UnsetUse& use, const std::string& mark,
                       const std::string& lanes, const std::vector<Place>& places)
    {
        std::vector<Recorded> values{Recorded::word(mark), Recorded::word(lanes)};
        std::string object;
        std::string byte;
        for (const Place& place : places) {
            const bool isLast = &place == &places.back();
            const auto choice = [&](const std::string& answer) {
                return isLast ? answer : fmt::format("{} ? {} : ", place.isInside, answer);
            };
            object += choice(std::to_string(place.object));
            byte += choice(place.at);
        }
        if (!places.empty())
            values.insert(values.end(), {Recorded::word(object), Recorded::word(byte)});
        return rewriting_.report({.kind = FindingKind::Uninitialized,
                                  .text = rewriting_.spelling(value),
                                  .detail = packed(use)},
                                 value.begin, value, *function_, values);
    }

    // Memory.

    /// The steps that come before the access.
    std::string follow(const Access& access)
    {
        const Node& node = *access.node;
        const bool readsUnset = flow_.readsUnset(access) && !overwrites(access);
        const std::vector<Place> places =
            readsUnset || access.writes() ? memory_.placesOf(access) : std::vector<Place>();
        std::string steps = readsUnset && !places.empty() ? followRead(access, places) : "";
        // Whichever atomic came first, all of them have used what nothing had set.
        if (!access.writes() ||
            (node.calls(Role::Atomic) && !overwrites(access) && access.pointer == &node.child(0)))
            return steps;
        const Node* stored = storedCopyOf(access);
        const std::string* marks = marksOf(stored);
        for (const Place& place : places)
            for (const Piece& piece : piecesOfMarks(access))
                steps += marks != nullptr
                             ? place.call("put", piece.from, piece.size, marksAt(*marks, piece.to))
                             : place.call("fill", piece.from, piece.size, "0");
        return steps + (marks != nullptr && spaceOf(access) == Space::Global
                            ? testOutput(access, *stored)
                            : "");
    }

    static std::vector<Piece> piecesOfMarks(const Access& access)
    {
        return access.node->calls(Role::Image) ? std::vector<Piece>{{0, 0, 1}} : piecesOf(access);
    }

    std::string followRead(const Access& access, const std::vector<Place>& places)
    {
        const Node& node = *access.node;
        const bool givesCopy = loadsCopy(access) || node.calls(Role::Image);
        ExpressionType bytes{.size = access.size};
        const ExpressionType& type = givesCopy || node.isWrite() ? *node.type : bytes;
        const std::string array = newArray(node, type.size);
        std::string steps = places[0].isInside.empty() ? "" : fill(array, type.size, "0");
        std::string cure;
        for (const Place& place : places) {
            for (const Piece& piece : piecesOfMarks(access)) {
                steps += place.call("take", piece.from, piece.size, marksAt(array, piece.to));
                if (place.space == "private" && spaceOf(access) == Space::Private &&
                    access.addressed != nullptr &&
                    (access.indices.empty() || access.indices.back().stride > 0))
                    cure +=
                        place.call("heal", piece.from, piece.size,
                                   fmt::format("(__private uchar*)&({}) + {}",
                                               edits_.stableText(*access.addressed), piece.from));
            }
        }
        if (node.calls(Role::Image))
            steps += fill(array, type.size, array + "[0]");
        if (givesCopy && fateOf(node) != Fate::Used) {
            marks_[&node] = array;
            origins_[&node] = places;
            return steps;
        }
        return steps + testOf(node, type, array, places, cure);
    }

    /// A copy is no use. But a buffer is a result, and a whole unset number is never a right one.
    std::string testOutput(const Access& access, const Node& stored)
    {
        hoistOperands(edits_, access);
        const std::string mark = fmt::format(
            "__clyde_lowest_mark({}, {})", marksAt(marks_.at(&stored)), filledSizeOf(*stored.type));
        const bool isNumber = stored.type->kind == ExpressionType::Kind::Number;
        const auto origin = origins_.find(&withoutParens(stored));
        return fmt::format(
            "__CLYDE_UNLIKELY({} >= {}) ? {} : 0, ", mark,
            isNumber ? firstPrivateMark : firstLocalMark,
            report(stored, {UnsetUse::Kind::Output, rewriting_.spelling(*access.target)}, mark, "1",
                   origin != origins_.end() ? origin->second : std::vector<Place>()));
    }

    /// The marks, the byte and the limit of whichever place holds the start of a copy.
    static std::string chosenAmong(const std::vector<Place>& places)
    {
        std::array<std::string, 3> choices;
        for (const Place& place : places) {
            const std::string test = fmt::format("{} < {} ? ", place.at, place.limit);
            choices[0] += test + place.marks + " : ";
            choices[1] += test + place.at + " : ";
            choices[2] += test + place.limit + " : ";
        }
        return fmt::format("{}0, {}0, {}0", choices[0], choices[1], choices[2]);
    }

    void followCopy(const Access& to, const Access& from)
    {
        const Node& call = *to.node;
        const bool goesIn = spaceOf(to) == Space::Local;
        const Access& far = goesIn ? from : to;
        const std::vector<Place> nearPlaces = memory_.placesOf(goesIn ? to : from);
        const std::vector<Place> farPlaces = memory_.placesOf(far);
        if (nearPlaces.empty() && farPlaces.empty())
            return;
        const std::string mark = edits_.declare(call, "uchar {}");
        std::string steps = fmt::format(
            "{} = __clyde_copy_marks({}, {}, {}, {}, {}, {:d}), ", mark, chosenAmong(nearPlaces),
            chosenAmong(farPlaces), far.spacing != nullptr ? edits_.hoist(*far.spacing, call) : "1",
            edits_.hoist(*far.count, call), far.size, goesIn);
        if (!goesIn)
            steps += fmt::format(
                "__CLYDE_UNLIKELY({} >= {}) ? {} : 0, ", mark, firstLocalMark,
                report(call.child(1), {UnsetUse::Kind::Output, rewriting_.spelling(call.child(0))},
                       mark, "1", {}));
        edits_.wrap(call, "(" + steps, ")");
    }

    // Declarations and functions.

    void followDeclarator(const Node& declarator)
    {
        const Variable& variable = *declarator.variable;
        const Place place = memory_.placeOf(variable);
        const Node* statement = declarator.parent;
        while (!isStatement(*statement))
            statement = statement->parent;
        const unsigned mark = declarator.children.empty() ? memory_.markOf(variable) : 0;
        atStatement(edits_, *statement,
                    place.call("fill", 0, variable.type->size, std::to_string(mark)) + "0");
        for (const auto& [value, offset] : initialisersOf(declarator)) {
            if (const std::string* marks = marksOf(value)) {
                memory_.keepApart(offset);
                afterwards(*value,
                           place.call("put", offset, filledSizeOf(*value->type), marksAt(*marks)));
            }
        }
    }

    bool returnsMarks(const Function& function) const
    {
        return flow_.mayReturnUnset(function) || flow_.mayReturnNothing(function);
    }

    /// A result's marks are followed by one that says whether there is no result.
    static std::string missingFlag(const std::string& array, const Function& function)
    {
        return fmt::format("*{}", marksAt(array, function.returnType->size));
    }

    void followReturn(const Node& value)
    {
        const std::string* marks = marksOf(&value);
        afterwards(value, (marks != nullptr ? copy(*marks, "__clyde_result_marks",
                                                   {0, 0, filledSizeOf(*value.type)})
                                            : "") +
                              missingFlag("__clyde_result_marks", *function_) + " = 0, ");
    }

    const std::string& resultArrayOf(const Node& call)
    {
        std::string& array = results_[&call];
        if (array.empty())
            array = newArray(call, 2 * call.type->size);
        return array;
    }

    void followResult(const Node& call)
    {
        const Function& callee = *call.callee;
        if (flow_.mayReturnUnset(callee))
            marks_[&call] = resultArrayOf(call);
        if (!flow_.mayReturnNothing(callee) || isResultDropped(call))
            return;
        const UnsetUse use{.kind = UnsetUse::Kind::MissingResult,
                           .how = callee.name,
                           .notes = {{rewriting_.map.locate(callee.body->end - 1), "it ends here"},
                                     {rewriting_.map.locate(callee.nameOffset),
                                      fmt::format("`{}` is declared here", callee.name)}}};
        afterwards(call, fmt::format("__CLYDE_UNLIKELY({} && __CLYDE_IS_ON) ? {} : 0, ",
                                     missingFlag(resultArrayOf(call), callee),
                                     report(call, use, "0", "1", {})));
    }

    void passMarksTo(const Function& function)
    {
        std::string start;
        for (const Variable* parameter :
             passesMarks(function) ? function.parameters : std::vector<const Variable*>()) {
            if (!memory_.isMarked(*parameter))
                continue;
            const std::string given = fmt::format("__clyde_given{}", parameter->index);
            rewriting_.addParameter(function, "__private uchar* " + given);
            start +=
                memory_.placeOf(*parameter).call("put", 0, filledSizeOf(*parameter->type), given);
        }
        if (returnsMarks(function)) {
            rewriting_.addParameter(function, "__private uchar* __clyde_result_marks");
            start += fill("__clyde_result_marks", function.returnType->size, "0") +
                     missingFlag("__clyde_result_marks", function) + " = 1, ";
        }
        if (!start.empty())
            edits_.beforeStatement(*function.body, start + "0; ");
        // Without a value the compiler may drop the whole path.
        if (flow_.mayReturnNothing(function))
            edits_.insert(
                function.body->end - 1,
                fmt::format("return {}; ", zeroOf(edits_, *function.returnType, *function.body)));
        for (const Node* call : function.calls)
            passMarksIn(*call);
    }

    void passMarksIn(const Node& call)
    {
        const Function& callee = *call.callee;
        for (const Variable* parameter : callee.parameters) {
            if (!passesMarks(callee) || !memory_.isMarked(*parameter))
                continue;
            const std::string* marks = marksOf(&call.child(parameter->index));
            edits_.addArguments(
                call, marksAt(marks != nullptr ? *marks : newArray(call, parameter->type->size)));
        }
        if (returnsMarks(callee))
            edits_.addArguments(call, marksAt(resultArrayOf(call)));
    }

    Rewriting& rewriting_;
    Edits& edits_;
    const UnsetFlow flow_;
    MarkedMemory memory_;
    const Function* function_ = nullptr;
    std::map<const Node*, std::string> marks_;
    std::map<const Node*, std::string> results_;
    std::map<const Node*, std::vector<Place>> origins_;
};

} // namespace

template <>
void instrument<Pass::Uninit>(Rewriting& rewriting)
{
    UninitCheck(rewriting).run();
}

} // namespace clyde::frontend
