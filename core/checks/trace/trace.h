#pragma once

#include "checks/trace/traced_value.h"
#include "log/site.h"
#include "model/array.h"

#include <map>
#include <span>

namespace clyde {

/// What one work-item did, statement by statement. Every question takes a time that grows only
/// with the logarithm of its length. OpenCL has no recursion, so a variable has one history.
class Trace {
public:
    struct Origin {
        unsigned step = 0;
        Size3 item{};
        unsigned dimensions = 1;
        /// The statements before the recorded part.
        std::uint64_t skipped = 0;
        /// Of each of the kernel's arguments that is memory, in bytes.
        std::vector<std::optional<std::uint64_t>> sizes;
        /// The first access to the watched element on this line is a failure.
        std::optional<Location> failingTouch;
    };

    /// Nothing in `results` is trusted.
    Trace(TraceTable table, SiteTable sites, std::span<const std::uint64_t> results, Origin origin);

    const Origin& origin() const { return origin_; }
    std::size_t size() const { return steps_.size(); }
    /// Recorded or not.
    std::uint64_t statementsRun() const { return statementsRun_; }
    /// Says which part this is, unless it is the whole.
    std::string limitText() const;

    const TracePoint& pointOf(std::size_t step) const
    {
        return table_.points[steps_.at(step).point];
    }
    unsigned depthOf(std::size_t step) const { return steps_.at(step).depth; }
    std::vector<TracedValue> assignedBy(std::size_t step) const;
    bool fails(std::size_t step) const;

    struct Frame {
        std::string function;
        Location where;
        /// Nothing if the call came before the recorded part.
        std::optional<std::size_t> step;
    };
    /// The innermost first.
    std::vector<Frame> stackAt(std::size_t step) const;
    /// Those that `frame`'s statement can name, as they are once `step` has run.
    std::vector<TracedValue> variablesAt(std::size_t step, std::size_t frame) const;

    /// One `__local` variable or parameter, as the work-item's group left it at the last barrier,
    /// with what this work-item has stored since.
    struct LocalMemory {
        enum class Source : std::uint8_t { Unknown, Barrier, OwnStore };
        std::string name;
        /// Its shape is that of the declaration, unless it has more elements than were recorded.
        Array contents;
        /// For each byte.
        std::vector<Source> sources;
    };
    /// Once `step` has run. Empty unless the trace was asked to show local memory.
    std::vector<LocalMemory> localMemoryAt(std::size_t step) const;

    /// Whether the step has a barrier at which local memory was recorded.
    bool recordsLocalMemory(std::size_t step) const;

    /// The step at which this work-item is where `other` is at `step`: the same statement, in the
    /// same turn or else in its last.
    std::optional<std::size_t> stepLike(const Trace& other, std::size_t step) const;

    /// The nearest step after `step`, or before it if `direction` is -1, that is at most this deep.
    std::optional<std::size_t> nextAtDepth(std::size_t step, int direction, unsigned depth) const;
    /// The same for a step on this line.
    std::optional<std::size_t> nextOnLine(std::size_t step, int direction, const std::string& file,
                                          unsigned line) const;
    /// Every run of the same statement.
    const std::vector<std::uint32_t>& visitsLike(std::size_t step) const
    {
        return visits_[steps_.at(step).point];
    }
    /// The number, from 1, of the first step with a point of this kind on this line, recorded or
    /// later.
    std::optional<std::uint64_t> firstNumberAt(const Location& where, TracePoint::Kind kind) const;
    /// The first step in which the two differ, or at which one has ended.
    std::optional<std::size_t> partingFrom(const Trace& other) const;
    std::string partingText(const Trace& other) const;

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Step {
        std::uint32_t point = 0;
        std::uint32_t depth = 0;
        std::uint32_t caller = none;
        std::uint32_t firstWrite = 0;
        /// The last of its own; each has the one before.
        std::uint32_t lastWrite = none;
        std::uint64_t path = 0;
    };

    /// A variable or a buffer, and a byte in it.
    struct Spot {
        std::uint32_t object = none;
        std::int64_t byte = 0;
    };

    struct Object {
        unsigned space = 0;
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        std::optional<std::uint64_t> genericAddress;

        /// Where a pointer into that space has it, if one can.
        std::optional<std::uint64_t> startIn(unsigned pointerSpace) const;
    };

    struct Write {
        std::uint32_t point = 0;
        std::uint32_t previous = none;
        /// Into `bytes_`.
        std::uint32_t at = 0;
        std::uint32_t size = 0;
        Spot target;
    };

    struct Snapshot {
        /// How many steps and writes came before it.
        std::uint32_t steps = 0;
        std::uint32_t writes = 0;
        /// Into `bytes_`.
        std::uint32_t at = 0;
    };

    std::uint32_t writesAfter(std::size_t step) const;
    LocalMemory contentsOf(std::uint32_t point, std::size_t step) const;
    void replayEarlier(std::span<const std::uint64_t> results);
    void take(std::uint32_t index, std::span<const std::uint64_t> words, bool isRecorded);
    void addStep(std::uint32_t index, std::uint64_t path);
    void addWrite(Write write, std::span<const std::uint64_t> words, bool isRecorded);
    /// Of two parameters with one buffer, it takes the one that `spelling` starts with.
    Spot spotOf(std::uint64_t address, unsigned space, std::string_view spelling) const;
    /// A pointer that has run out of its buffer is still told from that.
    Spot nearestSpot(std::uint64_t address, unsigned space, std::string_view spelling) const;
    std::string nameOf(const Write& write) const;
    std::string pointerText(const Spot& spot, const Pointee& pointee) const;
    /// Nothing unless the write holds all of the part, `start` bytes in.
    std::optional<TracedValue::Part> partIn(const Write& write, std::int64_t start,
                                            const TracedPart& part) const;
    TracedValue valueOf(unsigned variable, std::uint32_t writes) const;

    TraceTable table_;
    SiteTable sites_;
    Origin origin_;
    std::uint64_t statementsRun_ = 0;
    std::vector<Step> steps_;
    std::vector<Write> writes_;
    std::vector<std::byte> bytes_;
    /// What each pointer in `bytes_` pointed to when it was written, in their order.
    std::vector<std::pair<std::uint32_t, Spot>> pointers_;
    /// Of each point's type.
    std::vector<std::vector<TracedPart>> pointParts_;
    /// By their point.
    std::map<std::uint32_t, std::vector<Snapshot>> snapshots_;
    /// By the point that places them.
    std::map<std::uint32_t, Object> objects_;
    /// For each variable: its parts, and the writes to each.
    std::vector<std::vector<TracedPart>> parts_;
    std::vector<std::vector<std::vector<std::uint32_t>>> histories_;
    /// Steps by point, by depth and by line; a failure or a touch has the steps that it came in.
    std::vector<std::vector<std::uint32_t>> visits_;
    std::vector<std::vector<std::uint32_t>> atDepth_;
    std::map<Location, std::vector<std::uint32_t>> pointsOnLine_;
    std::vector<std::uint64_t> firstLater_;
    /// While reading: by function.
    std::vector<std::uint32_t> lastStepOf_;
};

} // namespace clyde
