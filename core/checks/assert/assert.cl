// What takes the place of assert, assert_near and PRINT. `any` is empty for a scalar.

#define ASSERT_OPENING(reset, any) ((void)(reset __CLYDE_UNLIKELY(any(
#define ASSERT_CLOSING(report) )) ? report : 0))

// `widen` is a cast for integers, whose difference may not fit their type.
#define ASSERT_NEAR(a, b, tolerance, widen, any, report)                                           \
    ((void)(__CLYDE_UNLIKELY(any(!(a == b || (a > b ? widen a - widen b : widen b - widen a)       \
    <= tolerance))) ? report : 0))

#define ID_TO_PRINT(axis) , (ulong)get_global_id(axis)
