// The loop watch. `turn` counts the turns of one loop from 1, and `__clyde_stops` says that this
// work-item has seen the log's stop flag.

// One link of the chain that gives a turn's verdict.
#define VERDICT_IF(condition, verdict) (condition) ? verdict :

// The flag is in global memory, too slow to read on every turn. Once it is set, values are no longer
// the program's own, and no verdict counts.
#define MUST_END(turn, verdict, verdicts, updates, isStopped, report)                              \
    (turn++, verdict = verdicts 0, updates                                                         \
     verdict ? (isStopped ? 0 : report, *__CLYDE_COUNTER(Counter_StopFlag) = 1, __clyde_stops = 1) \
             : (turn & 255) == 0 && isStopped ? __clyde_stops = 1 : __clyde_stops)
#define IS_STOPPED(ignoresStop) (!ignoresStop && *__CLYDE_COUNTER(Counter_StopFlag))

// A twin watches on every launch, so it looks at only four turns in a thousand, and ends no loop.
// `turn` starts at 3.
#define NOTE_IF_LONG(turn, verdict, verdicts, updates, report)                                     \
    (__CLYDE_UNLIKELY((++turn & 1020) == 0) ? (verdict = verdicts 0, updates verdict ? report : 0) : 0)
#define HAS_TWO_SAMPLES(turn) (turn & 2) != 0
#define HAS_SAMPLED(turn) turn != 1024
#define BEFORE_STATEMENT(expression) if (expression, 0) {} else

// An `else` needs no closing brace, and keeps a `#pragma unroll` beside its loop.
#define START_COUNTING(turn, first) if (turn = first, 0) {} else
#define LEAVE_LOOP(mustEnd) if mustEnd break; else
#define SKIP_JUMP(mustEnd) if mustEnd {} else

// A value and the one before it are known from the third turn on.
#define HAS_TWO_VALUES(turn) turn > 2

// Brent's method: compare with a copy that is renewed whenever the turn is a power of two.
#define IS_AS_BEFORE(all, value, copy) all(value == copy || (value != value && copy != copy))
#define RENEW_AT_POWERS_OF_TWO(turn, renew) (turn & (turn - 1)) == 0 ? (renew 0) : 0,
#define HAS_WAITED(streak, repeats, turns) (streak = repeats ? streak + 1 : 0) == turns

// The step's lowest set bit never changes the bits below it, so if those differ from the bound's
// they always will.
#define STEPS_OVER(value, previous, bound)                                                         \
    value != previous &&                                                                           \
    (((ulong)bound - (ulong)value) &                                                               \
     ((((ulong)value - (ulong)previous) & ((ulong)previous - (ulong)value)) - 1)) != 0

#define MOVES_AWAY(value, previous, bound)                                                         \
    ((value < previous && value < bound) || (value > previous && value > bound))
