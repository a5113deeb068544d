// OpenCL's macros count as defined, and keep the vendor's values.
// run: -g 1 -a 'out=zeros[6]' -D SCALE=3 -D PRESENT
// result: out = [4, 24, 1, 3, 24, 1]
#ifndef M_PI_F
#define M_PI_F 3.14159265358979323846
#endif
#define VERSION __OPENCL_C_VERSION__
#if FLT_MANT_DIG > 20 && VERSION >= CL_VERSION_1_2 && defined(CLK_LOCAL_MEM_FENCE)
#define DIGITS FLT_MANT_DIG
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef no_such_extension
#error "not taken"
#endif

// PoCL renames anything called `step` with a macro.
__kernel void macros(__global int* out, int step)
{
    out[0] = sizeof(M_PI_F);
    out[1] = DIGITS;
    out[2] = PRESENT;
    out[3] = SCALE; out[4] = __LINE__;
    out[5] = step;
}
