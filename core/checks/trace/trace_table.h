#pragma once

#include "log/layout.h"
#include "model/finding.h"
#include "model/type.h"

// What the host must know to read the trace of one rewritten program.
//
// The results are 64-bit words: a head, a slot for each point, and then the events. An event is its
// point and that point's words. trace.cl writes them.

namespace clyde {

namespace trace_log {

/// The number of words that are used, and of statements that ran.
CLYDE_LAYOUT(Head, Length, Steps);
/// The number of the point's first statement after the recorded part, and the order of its last
/// event before that part. Then come that event's words.
CLYDE_LAYOUT(Slot, FirstLater, Order);

constexpr std::uint64_t eventWords = 12U << 20U;
constexpr std::uint64_t mostStatements = 1U << 20U;
/// Of a struct or an array, this much is recorded.
constexpr std::uint64_t largestValue = 1024;
/// Of local memory, this many objects are recorded, and this many bytes of each.
constexpr std::uint64_t mostShared = 8;
constexpr std::uint64_t largestShared = 32U << 10U;

} // namespace trace_log

/// A number takes a word for each lane, a pointer one, and all else its bytes.
struct TracedType {
    /// For a pointer, what it points to.
    Type type;
    bool isPointer = false;
    /// Where a pointer points, or an object lies. 0 for anywhere.
    unsigned space = 0;
};

struct TracedVariable {
    std::string name;
    TracedType type;
    /// It can be named between these places in the preprocessed text.
    unsigned scopeBegin = 0;
    unsigned scopeEnd = 0;
    /// Shown among the variables, as opposed to memory that other work-items write too.
    bool isOwn = true;
};

struct TracePoint {
    enum class Kind {
        /// Its word is the call path.
        Statement,
        /// The same for the start of a function, which then sets the parameters.
        Entry,
        /// Gives a variable its value; with no words, it has none yet.
        Set,
        /// Its word is the address of a variable, or of the buffer of the kernel's `parameter`.
        /// A second is its address for generic pointers, which on a GPU is another.
        Place,
        /// Its words are an address and the value stored there.
        Store,
        Failure,
        /// An access to the watched element.
        Touch,
        /// Its words are the bytes of a `__local` variable or parameter, just after a barrier.
        Snapshot,
    };

    Kind kind = Kind::Statement;
    Location where;
    unsigned offset = 0;
    unsigned function = 0;
    /// For a store, the space of its address instead; for a snapshot, the point of its `Place`.
    unsigned variable = 0;
    std::optional<unsigned> parameter;
    TracedType type;
    /// What a store's target is called if its address is in no known object.
    std::string text;
    std::uint32_t slot = 0;
    std::uint32_t words = 0;
};

struct TraceTable {
    std::vector<TracedVariable> variables;
    std::vector<TracePoint> points;
    std::uint32_t firstEvent = trace_log::Head::Size;
};

} // namespace clyde
