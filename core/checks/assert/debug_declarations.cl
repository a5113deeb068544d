// Declares for Clang the calls of debug_macros.cl. No driver sees them.

#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
void __clyde_assert(__constant char* text, ...);
void __clyde_near(__constant char* text, ...);
void __clyde_print(__constant char* format, ...) __attribute__((format(printf, 1, 2)));
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable
