// SPDX-License-Identifier: MIT-0
//
// Clyde's assertions, for a kernel that your own program builds. Include this file and the same
// source works in both: here a failure is printed, and the work-item carries on. Define NDEBUG to
// remove it all, unevaluated. Inside Clyde this file does nothing.

#if !defined(CLYDE_H) && !defined(__CLYDE__)
#define CLYDE_H

#ifdef NDEBUG
#define CLYDE_PRINT(...) ((void)0)
#define CLYDE_CHECK(condition, text) ((void)0)
#else
#define CLYDE_SPELL_NOW(x) #x
#define CLYDE_SPELL(x) CLYDE_SPELL_NOW(x)
// One printf for each line, so that the lines of two work-items do not mix.
#define CLYDE_TAGGED(format, ...)                                                                  \
    printf(__FILE__ ":" CLYDE_SPELL(__LINE__) ": work-item (%lu, %lu, %lu): " format "%s",         \
           (ulong)get_global_id(0), (ulong)get_global_id(1), (ulong)get_global_id(2), __VA_ARGS__)
#define CLYDE_PRINT(...) ((void)CLYDE_TAGGED(__VA_ARGS__, "\n"))
// `any` reads the top bit. `!` sets it in a vector's lanes but gives a scalar 1, hence the `<<`,
// whose count OpenCL wraps to one less than the width.
#define CLYDE_CHECK(condition, text)                                                               \
    (any(!(condition) << 63) ? CLYDE_PRINT("assertion failed: %s", text) : (void)0)
#endif

#ifndef assert
#define assert(...) CLYDE_CHECK((__VA_ARGS__), #__VA_ARGS__)
#endif

// Unlike Clyde's own, this one evaluates `a` and `b` more than once.
#ifndef assert_near
#define assert_near(a, b, tolerance)                                                               \
    CLYDE_CHECK((a) == (b) || ((a) > (b) ? (a) - (b) : (b) - (a)) <= (tolerance),                  \
                #a " is within " #tolerance " of " #b)
#endif

#ifndef PRINT
#define PRINT(...) CLYDE_PRINT(__VA_ARGS__)
#endif

#endif
