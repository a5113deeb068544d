// Reduction: a work-group adds up its values in local memory.
//
// Each turn halves the work-items that add. The barrier lets each see what the
// others have stored. A second step adds up the groups' sums in the same way.

__kernel void add_up(__global const int* values, __global int* sums, __local int* part)
{
    int l = get_local_id(0);
    part[l] = values[get_global_id(0)];
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < gap)
            part[l] += part[l + gap];
    }
    if (l == 0)
        sums[get_group_id(0)] = part[0];
}
