// What an atomic leaves in memory, from its result and its operands. Sums are in `ulong`, which
// wraps as the atomics do.
#define AFTER_ADD(old, a, b) (ulong)old + a
#define AFTER_SUBTRACT(old, a, b) (ulong)old - a
#define AFTER_INCREMENT(old, a, b) (ulong)old + 1
#define AFTER_DECREMENT(old, a, b) (ulong)old - 1
#define AFTER_AND(old, a, b) old & a
#define AFTER_OR(old, a, b) old | a
#define AFTER_XOR(old, a, b) old ^ a
#define AFTER_MIN(old, a, b) old < a ? old : a
#define AFTER_MAX(old, a, b) old > a ? old : a
#define AFTER_EXCHANGE(old, a, b) a
#define AFTER_COMPARE_EXCHANGE(old, a, b) old == a ? b : old
#define AFTER_TRY_EXCHANGE(hasSucceeded, a, b) hasSucceeded ? b : *a
