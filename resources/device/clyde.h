// SPDX-License-Identifier: MIT-0
//
// Clyde's assertions, for a kernel that your own program builds. Include this file and the same
// source works in both: here a failure is printed, and the work-item carries on. Define NDEBUG to
// remove it all, unevaluated. Inside Clyde this file does nothing.

#if !defined(CLYDE_H) && !defined(__CLYDE__)
#define CLYDE_H

#define CLYDE_SPELL_NOW(x) #x
#define CLYDE_SPELL(x) CLYDE_SPELL_NOW(x)
// One printf for each line, so that the lines of two work-items do not mix.
#define CLYDE_TAG __FILE__ ":" CLYDE_SPELL(__LINE__) ": work-item (%lu, %lu, %lu): "
#define CLYDE_IDS (ulong)get_global_id(0), (ulong)get_global_id(1), (ulong)get_global_id(2)

#ifdef NDEBUG
#define CLYDE_CHECK(condition, text) ((void)0)
#else
// `any` reads the top bit. `!` sets it in a vector's lanes but gives a scalar 1, hence the `<<`,
// whose count OpenCL wraps to one less than the width.
#define CLYDE_CHECK(condition, text)                                                               \
    (any(!(condition) << 63) ? (void)printf(CLYDE_TAG "assertion failed: %s\n", CLYDE_IDS, text)   \
                             : (void)0)
#endif

#if defined(__NV_CL_C_VERSION) && __OPENCL_C_VERSION__ < 300
// Below OpenCL C 3.0, its default, NVIDIA has no variadic macros; PRINT is then a bare printf.
#define CLYDE_ASSERT(condition) CLYDE_CHECK(condition, #condition)
#ifdef NDEBUG
#define CLYDE_PRINT (void)sizeof
#else
#define CLYDE_PRINT (void)printf
#endif
#else
#define CLYDE_ASSERT(...) CLYDE_CHECK((__VA_ARGS__), #__VA_ARGS__)
#ifdef NDEBUG
#define CLYDE_PRINT(...) ((void)0)
#else
#define CLYDE_TAGGED(format, ...) printf(CLYDE_TAG format "%s", CLYDE_IDS, __VA_ARGS__)
#define CLYDE_PRINT(...) ((void)CLYDE_TAGGED(__VA_ARGS__, "\n"))
#endif
#endif

#ifndef assert
#define assert CLYDE_ASSERT
#endif

// Unlike Clyde's own, this one evaluates `a` and `b` more than once.
#ifndef assert_near
#define assert_near(a, b, tolerance)                                                               \
    CLYDE_CHECK((a) == (b) || ((a) > (b) ? (a) - (b) : (b) - (a)) <= (tolerance),                  \
                #a " is within " #tolerance " of " #b)
#endif

#ifndef PRINT
#define PRINT CLYDE_PRINT
#endif

#endif
