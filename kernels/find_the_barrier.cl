// Find the barrier: part of a group never reaches it.
//
// The global size is rounded up to whole groups, and the spare work-items leave too early.

__kernel void reverse(__global const int* in, __global int* out, int n)
{
    __local int block[8];
    int i = get_global_id(0), l = get_local_id(0), count = min(8, n - (i - l));
    if (i >= n)
        return;
    block[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = block[count - 1 - l];
}
