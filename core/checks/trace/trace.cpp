#include "checks/trace/trace.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

using PointKind = TracePoint::Kind;

std::optional<std::size_t> nearestIn(const std::vector<std::uint32_t>& steps, std::size_t step,
                                     int direction, std::optional<std::size_t> best)
{
    const auto after = direction > 0 ? std::ranges::upper_bound(steps, step)
                                     : std::ranges::lower_bound(steps, step);
    if (direction > 0 ? after == steps.end() : after == steps.begin())
        return best;
    return direction > 0 ? std::min<std::size_t>(best.value_or(SIZE_MAX), *after)
                         : std::max<std::size_t>(best.value_or(0), *std::prev(after));
}

} // namespace

Trace::Trace(TraceTable table, SiteTable sites, std::span<const std::uint64_t> results,
             Origin origin)
    : table_(std::move(table)), sites_(std::move(sites)), origin_(std::move(origin)),
      visits_(table_.points.size()), firstLater_(table_.points.size()),
      lastStepOf_(sites_.functions.size(), none)
{
    for (const TracedVariable& variable : table_.variables) {
        parts_.push_back(variable.isOwn ? partsOf(variable.type) : std::vector<TracedPart>());
        histories_.emplace_back(parts_.back().size());
    }
    for (const TracePoint& point : table_.points)
        pointParts_.push_back(partsOf(point.type));
    if (results.size() < table_.firstEvent)
        return;
    statementsRun_ = results[trace_log::Head::Steps];
    for (std::uint32_t index = 0; index < table_.points.size(); ++index) {
        const TracePoint& point = table_.points[index];
        firstLater_[index] = results[point.slot + trace_log::Slot::FirstLater];
        if (point.kind == PointKind::Statement || point.kind == PointKind::Entry)
            pointsOnLine_[{point.where.file, point.where.line}].push_back(index);
    }
    replayEarlier(results);
    for (auto left = results.subspan(table_.firstEvent);
         !left.empty() && left[0] < table_.points.size() &&
         table_.points[left[0]].words < left.size();
         left = left.subspan(1 + table_.points[left[0]].words))
        take(static_cast<std::uint32_t>(left[0]), left.subspan(1, table_.points[left[0]].words),
             true);
}

/// The last event of each point gives every plain variable its value, and every object its place.
void Trace::replayEarlier(std::span<const std::uint64_t> results)
{
    std::map<std::uint64_t, std::uint32_t> byOrder;
    for (std::uint32_t index = 0; index < table_.points.size(); ++index)
        if (const TracePoint& point = table_.points[index];
            results[point.slot + trace_log::Slot::Order] != 0 &&
            (point.kind == PointKind::Set || point.kind == PointKind::Place))
            byOrder[results[point.slot + trace_log::Slot::Order]] = index;
    for (const auto& [order, index] : byOrder)
        take(index,
             results.subspan(table_.points[index].slot + trace_log::Slot::Size,
                             table_.points[index].words),
             false);
    // What has an address may have had other stores since, which are lost.
    for (const auto& [index, object] : objects_)
        if (const TracePoint& place = table_.points[index]; !place.parameter)
            std::ranges::for_each(histories_[place.variable], &std::vector<std::uint32_t>::clear);
}

void Trace::take(std::uint32_t index, std::span<const std::uint64_t> words, bool isRecorded)
{
    const TracePoint& point = table_.points[index];
    if (point.kind == PointKind::Statement || point.kind == PointKind::Entry) {
        addStep(index, words[0]);
    } else if (point.kind == PointKind::Failure || point.kind == PointKind::Touch) {
        if (lastStepOf_[point.function] != none)
            visits_[index].push_back(lastStepOf_[point.function]);
    } else if (point.kind == PointKind::Place) {
        const std::uint64_t size =
            point.parameter ? origin_.sizes.at(*point.parameter).value_or(0) : point.type.type.size;
        // A variable that has gone out of scope may have left its place to this one.
        std::erase_if(objects_, [&](const auto& entry) {
            const TracePoint& old = table_.points[entry.first];
            return !old.parameter && old.type.space == point.type.space &&
                   entry.second.address < words[0] + size &&
                   words[0] < entry.second.address + entry.second.size;
        });
        objects_[index] = {point.type.space, words[0], size,
                           words.size() > 1 ? std::optional(words[1]) : std::nullopt};
    } else if (point.kind == PointKind::Snapshot) {
        snapshots_[index].push_back({static_cast<std::uint32_t>(steps_.size()),
                                     static_cast<std::uint32_t>(writes_.size()),
                                     static_cast<std::uint32_t>(bytes_.size())});
        std::ranges::copy(std::as_bytes(words), std::back_inserter(bytes_));
    } else if (point.kind == PointKind::Set) {
        addWrite({index}, words, isRecorded);
    } else {
        addWrite({.point = index, .target = spotOf(words[0], point.variable, point.text)},
                 words.subspan(1), isRecorded);
    }
}

void Trace::addStep(std::uint32_t index, std::uint64_t path)
{
    const unsigned function = table_.points[index].function;
    Step step{
        .point = index, .firstWrite = static_cast<std::uint32_t>(writes_.size()), .path = path};
    const std::vector<CallSite> calls = callsTo(sites_, function, path);
    step.depth = static_cast<std::uint32_t>(calls.size());
    step.caller = calls.empty() ? none : lastStepOf_[calls[0].caller];
    lastStepOf_[function] = static_cast<std::uint32_t>(steps_.size());
    atDepth_.resize(std::max<std::size_t>(atDepth_.size(), step.depth + 1));
    atDepth_[step.depth].push_back(lastStepOf_[function]);
    visits_[index].push_back(lastStepOf_[function]);
    steps_.push_back(step);
}

std::optional<std::uint64_t> Trace::Object::startIn(unsigned pointerSpace) const
{
    // Only with no size is it a null argument: on many GPUs, local memory starts at address 0.
    if (address == 0 && size == 0)
        return std::nullopt;
    if (pointerSpace == 0)
        return genericAddress;
    return pointerSpace == space ? std::optional(address) : std::nullopt;
}

Trace::Spot Trace::spotOf(std::uint64_t address, unsigned space, std::string_view spelling) const
{
    const auto* const start = std::ranges::find_if(spelling, isIdentifierCharacter);
    const std::string_view name(start,
                                std::find_if_not(start, spelling.end(), isIdentifierCharacter));
    Spot spot{none, static_cast<std::int64_t>(address)};
    std::optional<std::pair<bool, bool>> best;
    for (const auto& [index, object] : objects_) {
        const TracePoint& place = table_.points[index];
        const std::optional<std::uint64_t> first = object.startIn(space);
        const std::uint64_t byte = address - first.value_or(0);
        if (!first || byte > object.size)
            continue;
        // One past the end belongs to an object only if no other starts there.
        const std::pair rank(byte < object.size, table_.variables[place.variable].name == name);
        if (rank > best) {
            best = rank;
            spot = {index, static_cast<std::int64_t>(byte)};
        }
    }
    return spot;
}

Trace::Spot Trace::nearestSpot(std::uint64_t address, unsigned space,
                               std::string_view spelling) const
{
    Spot spot = spotOf(address, space, spelling);
    std::uint64_t least = spot.object != none || address == 0 ? 0 : 1U << 20U;
    for (const auto& [index, object] : objects_) {
        const std::optional<std::uint64_t> first = object.startIn(space);
        if (!first)
            continue;
        const std::uint64_t distance =
            address < *first ? *first - address : address - *first - object.size;
        if (distance < least) {
            least = distance;
            spot = {index, static_cast<std::int64_t>(address - *first)};
        }
    }
    return spot;
}

void Trace::addWrite(Write write, std::span<const std::uint64_t> words, bool isRecorded)
{
    const TracePoint& point = table_.points[write.point];
    const Type& type = point.type.type;
    const auto append = [this](std::span<const std::byte> part) {
        bytes_.insert(bytes_.end(), part.begin(), part.end());
    };
    write.at = static_cast<std::uint32_t>(bytes_.size());
    if (point.type.isPointer) {
        append(std::as_bytes(words));
    } else if (type.isNumeric()) {
        for (std::size_t lane = 0; lane < words.size(); ++lane)
            append(std::as_bytes(words.subspan(lane, 1)).first(infoOf(type.scalar).size));
    } else {
        append(std::as_bytes(words).first(std::min<std::size_t>(words.size_bytes(), type.size)));
    }
    write.size = static_cast<std::uint32_t>(bytes_.size() - write.at);

    for (const TracedPart& part : pointParts_[write.point]) {
        if (!part.pointee || part.offset + part.size > write.size)
            continue;
        const auto at = static_cast<std::uint32_t>(write.at + part.offset);
        const std::uint64_t address = point.type.isPointer || part.size == sizeof(std::uint64_t)
                                          ? loadAs<std::uint64_t>(&bytes_[at])
                                          : loadAs<std::uint32_t>(&bytes_[at]);
        const std::string& spelling =
            point.kind == PointKind::Set ? table_.variables[point.variable].name : point.text;
        pointers_.emplace_back(at, nearestSpot(address, part.pointee->space, spelling));
    }

    const auto number = static_cast<std::uint32_t>(writes_.size());
    if (const std::uint32_t owner = lastStepOf_[point.function];
        isRecorded && owner != none && write.size > 0)
        write.previous = std::exchange(steps_[owner].lastWrite, number);
    writes_.push_back(write);
    const TracePoint* place =
        point.kind == PointKind::Set
            ? &point
            : (write.target.object != none ? &table_.points[write.target.object] : nullptr);
    if (place == nullptr || place->parameter || !table_.variables[place->variable].isOwn)
        return;
    const std::vector<TracedPart>& parts = parts_[place->variable];
    const auto first = static_cast<std::uint64_t>(write.target.byte);
    for (std::size_t i = 0; i < parts.size(); ++i)
        if (point.kind == PointKind::Set ||
            (parts[i].offset < first + write.size && first < parts[i].offset + parts[i].size))
            histories_[place->variable][i].push_back(number);
}

std::string Trace::nameOf(const Write& write) const
{
    const TracePoint& point = table_.points[write.point];
    if (point.kind == PointKind::Set)
        return table_.variables[point.variable].name;
    if (write.target.object == none)
        return point.text;
    const TracePoint& place = table_.points[write.target.object];
    const Type& element = place.type.type;
    const auto byte = static_cast<std::uint64_t>(write.target.byte);
    const std::string& name = table_.variables[place.variable].name;
    const std::uint64_t size = std::max<std::uint64_t>(element.size, 1);
    return place.parameter ? fmt::format("{}[{}]{}", name, byte / size,
                                         partName(element, byte % size, point.type))
                           : name + (table_.variables[place.variable].type.isPointer
                                         ? ""
                                         : partName(element, byte, point.type));
}

std::string Trace::pointerText(const Spot& spot, const Pointee& pointee) const
{
    // Where 0 is a valid address, as in rusticl's private memory, null has all its bits set.
    if (spot.object == none)
        return spot.byte == 0 || spot.byte == -1
                   ? "null"
                   : fmt::format("{:#x}", static_cast<std::uint64_t>(spot.byte));
    const TracePoint& place = table_.points[spot.object];
    const bool decays = place.parameter || place.type.type.kind == Type::Kind::Array;
    const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(pointee.size, 1));
    const std::string name = (decays ? "" : "&") + table_.variables[place.variable].name;
    const bool isWhole = spot.byte % size == 0;
    return fmt::format("{} {} {}{}", name, spot.byte < 0 ? '-' : '+',
                       std::abs(isWhole ? spot.byte / size : spot.byte), isWhole ? "" : " bytes");
}

std::optional<TracedValue::Part> Trace::partIn(const Write& write, std::int64_t start,
                                               const TracedPart& part) const
{
    if (start < 0 || static_cast<std::uint64_t>(start) + part.size > write.size)
        return std::nullopt;
    const std::uint32_t at = write.at + static_cast<std::uint32_t>(start);
    if (!part.pointee)
        return loadNumber(&bytes_[at], part.scalar);
    const auto pointer =
        std::ranges::lower_bound(pointers_, at, {}, &std::pair<std::uint32_t, Spot>::first);
    if (pointer == pointers_.end() || pointer->first != at)
        return std::nullopt;
    return pointerText(pointer->second, *part.pointee);
}

std::vector<TracedValue> Trace::assignedBy(std::size_t step) const
{
    std::vector<TracedValue> values;
    for (std::uint32_t index = steps_.at(step).lastWrite; index != none;
         index = writes_[index].previous) {
        const Write& write = writes_[index];
        std::vector<std::optional<TracedValue::Part>> parts;
        for (const TracedPart& part : pointParts_[write.point])
            parts.push_back(partIn(write, static_cast<std::int64_t>(part.offset), part));
        values.insert(values.begin(),
                      composeValue(nameOf(write), table_.points[write.point].type, parts));
    }
    return values;
}

TracedValue Trace::valueOf(unsigned variable, std::uint32_t writes) const
{
    std::vector<std::optional<TracedValue::Part>> parts(parts_[variable].size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::vector<std::uint32_t>& history = histories_[variable][i];
        const auto after = std::ranges::lower_bound(history, writes);
        if (after == history.begin())
            continue;
        const Write& write = writes_[*std::prev(after)];
        const TracedPart& part = parts_[variable][i];
        parts[i] = partIn(write, static_cast<std::int64_t>(part.offset) - write.target.byte, part);
    }
    const TracedVariable& traced = table_.variables[variable];
    return composeValue(traced.name, traced.type, parts);
}

std::uint32_t Trace::writesAfter(std::size_t step) const
{
    return step + 1 < steps_.size() ? steps_[step + 1].firstWrite
                                    : static_cast<std::uint32_t>(writes_.size());
}

std::vector<TracedValue> Trace::variablesAt(std::size_t step, std::size_t frame) const
{
    const std::uint32_t writes = writesAfter(step);
    const unsigned offset = pointOf(frame).offset;
    std::vector<TracedValue> values;
    for (unsigned variable = 0; variable < table_.variables.size(); ++variable) {
        const TracedVariable& traced = table_.variables[variable];
        if (!traced.isOwn || offset < traced.scopeBegin || offset >= traced.scopeEnd)
            continue;
        // An inner one hides an outer one of its name.
        std::erase_if(values, [&](const TracedValue& value) { return value.name == traced.name; });
        values.push_back(valueOf(variable, writes));
    }
    return values;
}

std::vector<Trace::Frame> Trace::stackAt(std::size_t step) const
{
    const TracePoint& point = pointOf(step);
    std::vector<Frame> frames{{sites_.functions[point.function].name, point.where, step}};
    for (const CallSite& call : callsTo(sites_, point.function, steps_[step].path)) {
        const std::uint32_t caller = frames.back().step ? steps_[*frames.back().step].caller : none;
        frames.push_back({sites_.functions[call.caller].name, call.where,
                          caller != none ? std::optional<std::size_t>(caller) : std::nullopt});
    }
    return frames;
}

bool Trace::fails(std::size_t step) const
{
    for (std::size_t index = 0; index < table_.points.size(); ++index)
        if (table_.points[index].kind == PointKind::Failure &&
            std::ranges::binary_search(visits_[index], step))
            return true;
    return origin_.failingTouch &&
           firstNumberAt(*origin_.failingTouch, PointKind::Touch) == origin_.skipped + step + 1;
}

std::optional<std::size_t> Trace::nextAtDepth(std::size_t step, int direction, unsigned depth) const
{
    std::optional<std::size_t> best;
    for (std::size_t level = 0;
         level < std::min<std::size_t>(atDepth_.size(), std::size_t{depth} + 1); ++level)
        best = nearestIn(atDepth_[level], step, direction, best);
    return best;
}

std::optional<std::size_t> Trace::nextOnLine(std::size_t step, int direction,
                                             const std::string& file, unsigned line) const
{
    std::optional<std::size_t> best;
    if (const auto points = pointsOnLine_.find({file, line}); points != pointsOnLine_.end())
        for (const std::uint32_t point : points->second)
            best = nearestIn(visits_[point], step, direction, best);
    return best;
}

std::optional<std::size_t> Trace::stepLike(const Trace& other, std::size_t step) const
{
    const Step& wanted = other.steps_.at(step);
    if (wanted.point >= visits_.size() ||
        table_.points[wanted.point].where != other.pointOf(step).where)
        return std::nullopt;
    // A function that is called from two places counts its turns apart for each.
    std::ptrdiff_t earlier =
        std::ranges::count_if(other.visits_[wanted.point], [&](std::uint32_t visit) {
            return visit < step && other.steps_[visit].path == wanted.path;
        });
    std::optional<std::size_t> found;
    for (const std::uint32_t visit : visits_[wanted.point])
        if (steps_[visit].path == wanted.path && earlier-- >= 0)
            found = visit;
    return found;
}

std::optional<std::uint64_t> Trace::firstNumberAt(const Location& where, PointKind kind) const
{
    std::uint64_t first = UINT64_MAX;
    for (std::size_t index = 0; index < table_.points.size(); ++index) {
        const TracePoint& point = table_.points[index];
        const bool isWanted =
            (point.kind == PointKind::Entry ? PointKind::Statement : point.kind) == kind;
        const std::uint64_t number =
            visits_[index].empty() ? firstLater_[index] : origin_.skipped + visits_[index][0] + 1;
        if (isWanted && number != 0 && point.where.file == where.file &&
            point.where.line == where.line)
            first = std::min(first, number);
    }
    return first != UINT64_MAX ? std::optional(first) : std::nullopt;
}

std::optional<std::size_t> Trace::partingFrom(const Trace& other) const
{
    const auto placeOf = [](const Step& step) { return std::pair(step.point, step.path); };
    const auto [own, theirs] = std::ranges::mismatch(steps_, other.steps_, {}, placeOf, placeOf);
    return own == steps_.end() && theirs == other.steps_.end()
               ? std::nullopt
               : std::optional<std::size_t>(own - steps_.begin());
}

std::string Trace::partingText(const Trace& other) const
{
    const std::optional<std::size_t> step = partingFrom(other);
    if (!step)
        return "Their paths are the same.";
    const auto goes = [&](const Trace& trace) {
        return fmt::format("{} {}", idText(trace.origin_.item, origin_.dimensions),
                           *step < trace.size()
                               ? fmt::format("goes to line {}", trace.pointOf(*step).where.line)
                               : "ends");
    };
    return fmt::format("Their paths part {}: work-item {}, and {}.",
                       *step > 0
                           ? fmt::format("after line {}, in step {}", pointOf(*step - 1).where.line,
                                         origin_.skipped + *step)
                           : "before this part",
                       goes(*this), goes(other));
}

std::string Trace::limitText() const
{
    if (steps_.size() == statementsRun_)
        return {};
    return fmt::format(
        "This is only steps {} to {} of {}: a trace holds {} steps, or {} of values.",
        groupedDigits(origin_.skipped + 1), groupedDigits(origin_.skipped + steps_.size()),
        groupedDigits(statementsRun_), groupedDigits(trace_log::mostStatements),
        sizeInWords(trace_log::eventWords * 8));
}

} // namespace clyde
