// The division check's tests. `any` is empty for a scalar.

#define IS_ZERO(divisor, Type) divisor == (Type)(0)

// A lone char or short is an int by now, but the lanes of a vector are not widened. The lowest long
// has no literal, so the one above it is given.
#define IS_ZERO_OR_OVERFLOWS(dividend, divisor, Type, Lane, aboveLowest)                           \
    (divisor == (Type)(0)) |                                                                       \
    ((divisor == (Type)(-1)) & (dividend == (Type)((Lane)(aboveLowest##L - 1))))

#define ONES_IN_BAD_LANES(divisor, Type, isBad) select(divisor, (Type)(1), isBad)

#define MEND_DIVISOR(any, isBad, report, divisor, harmless)                                        \
    __CLYDE_UNLIKELY(any(isBad)) ? (report, divisor = harmless, 0) : 0
