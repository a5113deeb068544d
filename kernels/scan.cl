// Scan: each element becomes the sum of those up to it in its group.
//
// After the turn with a gap of 4, each element holds the sum of the last 8.
// A turn needs two barriers: all must read before any writes, and all must
// write before any reads again.

__kernel void running_sums(__global const int* values, __global int* sums, __local int* part)
{
    int l = get_local_id(0);
    part[l] = values[get_global_id(0)];
    for (int gap = 1; gap < get_local_size(0); gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int earlier = l >= gap ? part[l - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        part[l] += earlier;
    }
    sums[get_global_id(0)] = part[l];
}
