// The overflow check's tests, which hold lane by lane. They work in the unsigned type U, whose
// wrapping is defined, so that no compiler can take them to be false.

#define WRAPPED(a, op, b, T, U) as_##T(as_##U(a) op as_##U(b))

#define SUM_OVERFLOWS(a, b, wrapped, T) ((a ^ wrapped) & (b ^ wrapped)) < (T)(0)
#define DIFFERENCE_OVERFLOWS(a, b, wrapped, T) ((a ^ b) & (a ^ wrapped)) < (T)(0)
#define PRODUCT_OVERFLOWS(a, b, wrapped, signBit) mul_hi(a, b) != wrapped >> signBit
#define SHIFT_OVERFLOWS(a, count, T, U) as_##T(as_##U(a) << count) >> count != a

#define PRODUCT_WRAPS(a, b, T) mul_hi(a, b) != (T)(0)
#define IS_BEYOND_24_BITS(a) a << 8 >> 8 != a

// The limits are powers of two, and so exact as floats. A NaN is not between them.
#define DOES_NOT_FIT(rounded, low, end) !((rounded >= low) & (rounded < end))
