// The NaN check's tests. They look at the exponent's bits, since under -cl-fast-relaxed-math
// `isfinite` is always true. `Bits` is the signed integer type of the value's size.

#define NON_FINITE_2(Bits, value) ((as_##Bits(value) & (short)0x7C00) == (short)0x7C00)
#define NON_FINITE_4(Bits, value) ((as_##Bits(value) & 0x7F800000) == 0x7F800000)
#define NON_FINITE_8(Bits, value) ((as_##Bits(value) & 0x7FF0000000000000L) == 0x7FF0000000000000L)

// What becomes an infinity when it is stored as a half, under each way of rounding.
#define TOO_LARGE_ROUNDED_UP(value) (value > 65504)
#define TOO_LARGE_ROUNDED_DOWN(value) (value < -65504)
#define TOO_LARGE_ROUNDED_TO_NEAREST(value) (fabs(value) >= 65520)

#define STORED_AS_HALF(Type, value, isTooLarge)                                                    \
    (isTooLarge ? copysign((Type)(INFINITY), value) : value)
