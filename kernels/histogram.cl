// Histogram: atomics let many work-items count into the same bins.
//
// Each group counts in local memory, where atomics are quick, and then adds
// its bins to the result. Try `own[...]++` instead, with the race check on.

#define BINS 256

__kernel void count(__global const uchar* values, __global uint* bins)
{
    __local uint own[BINS];
    for (int b = get_local_id(0); b < BINS; b += get_local_size(0))
        own[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&own[values[get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int b = get_local_id(0); b < BINS; b += get_local_size(0))
        atomic_add(&bins[b], own[b]);
}
