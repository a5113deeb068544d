// run: --check races -g 12 -l 4 -a 'sizes=zeros[3]'
__kernel void starts(__global uint* sizes, __global uint* out)
{
    uint group = get_group_id(0), start = 0;
    if (get_local_id(0) == 0)
        sizes[group] = get_local_size(0); // finds: data-race: No barrier orders two work-groups
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint g = 0; g < group; g++)
        start += sizes[g]; // note: read of sizes[0]
    out[get_global_id(0)] = start;
}
