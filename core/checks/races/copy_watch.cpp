// A copy is made at once, by our own code, and each work-item notes that it is in flight. At every
// barrier and every wait the group gathers at a real barrier, and the copies in flight then touch
// their elements. So they meet all accesses that came before in this interval, and none that come
// after a wait. The gathering starts no new interval, since the user's wait orders nothing else.

#include "checks/races/copy_watch.h"

#include "embedded/copiesSource.h"
#include "frontend/analysis/barriers.h"
#include "frontend/instrument/item_state.h"
#include "model/packing.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::frontend {
namespace {

/// For the copies that one place makes in a loop, and that form no even rows.
constexpr unsigned spareFlights = 15;

class CopyWatch {
public:
    CopyWatch(Rewriting& rewriting, const ShadowPlan& plan, Touches& touches)
        : rewriting_(rewriting), edits_(rewriting.edits), plan_(plan), touches_(touches)
    {
        for (const Function& function : rewriting.program.functions)
            forEachNode(*function.body, [&](const Node& node) {
                if (node.calls(Role::Copy))
                    places_.push_back({&node, &function});
            });
    }

    void run()
    {
        if (places_.empty() || !plan_.followsCopies)
            return;
        rewriting_.defineOnDevice("COPY_PLACES", places_.size());
        rewriting_.defineOnDevice("COMPARED_PLACES", comparesCalls() ? places_.size() : 0);
        std::map<const Function*, KernelFrame> frames;
        std::size_t mostPlaces = 0;
        for (const Function* kernel : rewriting_.launched()) {
            const std::vector<const Function*> functions = reachableFrom({kernel});
            for (unsigned place = 0; place < places_.size(); ++place)
                if (std::ranges::find(functions, places_[place].function) != functions.end())
                    for (const Function* function : functions)
                        placesAround_[function].insert(place);
            mostPlaces = std::max(mostPlaces, placesAround_[kernel].size());
            frames[kernel] = frameOf(*kernel);
        }
        rewriting_.defineOnDevice("FLIGHTS", mostPlaces + spareFlights);
        rewriting_.addDeviceCode(embedded::copiesSource);
        passItemState(rewriting_, "__clyde_copies", "__clyde_flights",
                      [&](const Function& kernel) { return frames[&kernel]; });

        for (unsigned place = 0; place < places_.size(); ++place)
            replaceCopy(place);
        for (const Function& function : rewriting_.program.functions)
            forEachNode(*function.body, [&](const Node& node) {
                if (node.calls(Role::Wait))
                    replaceWait(node, function);
                else if (isBarrier(node) && !placesAround_[&function].empty())
                    edits_.wrap(node, "(" + gathering(node, function), ")");
            });
    }

private:
    struct Place {
        const Node* call;
        const Function* function;
    };

    /// That takes a word of local memory for each place.
    bool comparesCalls() const { return !rewriting_.request.target.isShortOfRoom; }

    std::string reportIf(const std::string& condition, Site site, unsigned place, const Node& user,
                         const Function& function, const std::vector<Recorded>& values = {})
    {
        return fmt::format(
            "__CLYDE_UNLIKELY({}) ? {} : 0, ", condition,
            rewriting_.report(std::move(site), places_[place].call->begin, user, function, values));
    }

    /// Each of these texts is empty, or ends with a comma.
    template <typename Call>
    std::string touchesOf(unsigned place, const Node& user, const Function& function, Call&& call)
    {
        std::string text;
        for (const SharedAccess& shared : plan_.accesses)
            if (shared.access.node == places_[place].call)
                for (const SharedAccess::Target& target : shared.targets)
                    text +=
                        touches_.withReports(shared, target, call(shared, target), user, function);
        return text;
    }

    std::string flightTouches(unsigned place, const Node& user, const Function& function,
                              bool comesLast)
    {
        return touchesOf(place, user, function, [&](const auto& shared, const auto& target) {
            return fmt::format(
                "__clyde_touch_flights({}, __clyde_flights, {})",
                touches_.argumentsOf(shared, target, comesLast ? "__CLYDE_COMES_LAST" : "0"),
                place);
        });
    }

    std::string gathering(const Node& user, const Function& function)
    {
        std::string text = "__clyde_gather(__clyde_flights), ";
        for (const unsigned place : placesAround_[&function]) {
            text += flightTouches(place, user, function, true);
            if (comparesCalls())
                text += reportIf(
                    fmt::format("__clyde_flights->calls[{0}] != __clyde_flights->first_calls[{0}]",
                                place),
                    {.kind = FindingKind::BarrierDivergence,
                     .text = "the work-items of a group do not all make this copy, with the same "
                             "arguments",
                     .advice = "A copy is the work of the whole group. Take it out of the "
                               "condition, and give it no operand that depends on the work-item."},
                    place, user, function);
        }
        return text;
    }

    KernelFrame frameOf(const Function& kernel)
    {
        KernelFrame frame;
        if (placesAround_[&kernel].empty())
            return frame;
        frame.parameters = {{"__local uint* __clyde_first_calls",
                             {protocol::HiddenArgument::Kind::Own,
                              static_cast<unsigned>(ShadowArgument::LocalWords),
                              comparesCalls() ? static_cast<unsigned>(places_.size()) : 1}}};
        frame.atStart = "__clyde_flights->first_calls = __clyde_first_calls; ";
        std::string end;
        for (const unsigned place : placesAround_[&kernel]) {
            end += flightTouches(place, *kernel.body, kernel, false);
            end += reportIf(
                fmt::format("__clyde_is_in_flight(__clyde_flights, {})", place),
                {.kind = FindingKind::DataRace,
                 .text =
                     "this copy is never waited for, so it may still run when the kernel has ended",
                 .advice = "Give the event that it returns to wait_group_events."},
                place, *kernel.body, kernel);
            if (!comparesCalls())
                rewriting_.leaveUnchecked(*places_[place].call,
                                          "whether all work-items of a group make this copy");
        }
        frame.atEnd = "(" + end + "(void)0)";
        return frame;
    }

    void replaceCopy(unsigned place)
    {
        const auto [call, function] = places_[place];
        const std::vector<std::string> operands =
            mapped(call->children,
                   [&, call = call](const Node* operand) { return edits_.hoist(*operand, *call); });
        const ExpressionType& element = *call->child(0).type->element;
        const bool goesIn = element.space == Space::Local;
        const std::string size = std::to_string(element.size);
        const std::string stride =
            call->builtin.isStrided ? fmt::format("(ulong){} * {}", operands[3], size) : size;
        const std::string& local = operands[goesIn ? 0 : 1];
        const std::string& global = operands[goesIn ? 1 : 0];
        const std::string event = edits_.declare(*call, "uint {}");
        std::string text = fmt::format("({} = __clyde_start_copy(__clyde_flights, {}, {:d}, "
                                       "(ulong){}, (ulong){}, {}, {}, {}, {}), ",
                                       event, place, goesIn, local, global, stride, operands[2],
                                       size, operands.back());
        text += fmt::format(fmt::runtime(goesIn ? "__clyde_move_in((__local uchar*){0}, {2}, "
                                                  "(__global const uchar*){1}, {3}, {4}, {2}), "
                                                : "__clyde_move_out((__global uchar*){1}, {3}, "
                                                  "(__local const uchar*){0}, {2}, {4}, {2}), "),
                            local, global, size, stride, operands[2]);

        // One that finds no entry still sets local memory, and meets what other groups do.
        text += "__clyde_flights->is_lost ? (";
        for (const SharedAccess& shared : plan_.accesses)
            for (const SharedAccess::Target& target : shared.targets)
                if (const bool isLocal = spaceOf(shared.access) == Space::Local;
                    shared.access.node == call)
                    text += fmt::format("__clyde_touch_row({}, (ulong){}, {}, {}, {}), ",
                                        touches_.argumentsOf(shared, target, "__CLYDE_COMES_LAST"),
                                        isLocal ? local : global, isLocal ? size : stride,
                                        operands[2], size);
        text += reportIf("1",
                         {.text = "races with this copy, since too many are in flight at once",
                          .isGap = true},
                         place, *call, *function) +
                "0) : 0, ";

        std::vector<Location> places;
        places.reserve(places_.size());
        for (const Place& each : places_)
            places.push_back(rewriting_.map.locate(each.call->begin));
        text += reportIf("__clyde_flights->crossed",
                         {.kind = FindingKind::DataRace,
                          .text = "data race: this copy overlaps one that has not been waited for",
                          .detail = packed(places),
                          .advice = "Call wait_group_events for the earlier one first."},
                         place, *call, *function, {Recorded::word("__clyde_flights->crossed - 1")});
        edits_.replace(*call, {text + event + ")"});
    }

    void replaceWait(const Node& wait, const Function& function)
    {
        const std::string count = edits_.hoist(wait.child(0), wait);
        const std::string events = edits_.hoist(wait.child(1), wait);
        edits_.replace(
            wait,
            {fmt::format("({}barrier(__CLYDE_BOTH_FENCES), __clyde_end_copies(__clyde_flights, "
                         "(__private const uint*){}, {}))",
                         gathering(wait, function), events, count)});
    }

    Rewriting& rewriting_;
    Edits& edits_;
    const ShadowPlan& plan_;
    Touches& touches_;
    std::vector<Place> places_;
    /// Those of the launched kernels that reach each function.
    std::map<const Function*, std::set<unsigned>> placesAround_;
};

} // namespace

void watchCopies(Rewriting& rewriting, const ShadowPlan& plan, Touches& touches)
{
    CopyWatch(rewriting, plan, touches).run();
}

} // namespace clyde::frontend
