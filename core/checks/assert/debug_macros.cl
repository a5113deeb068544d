// What the preprocessor makes of Clyde's macros in a debug run. The assertion check replaces each
// of these calls; until then they let Clang check the operands' types.

#define assert(...) __clyde_assert(#__VA_ARGS__, !(__VA_ARGS__))
#define assert_near(a, b, tolerance)                                                               \
    __clyde_near(#a " is within " #tolerance " of " #b, sizeof((a) - (b) <= (tolerance)), (a),     \
                 (b), (tolerance))
#define PRINT(...) __clyde_print(__VA_ARGS__)
