// run: --check all -g 8 -l 8
__kernel void reduce(__global int* out, __local volatile int* part)
{
    int l = get_local_id(0);
    part[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 2) {
        part[l] += part[l + 2]; // finds: data-race: lock-step
        mem_fence(CLK_LOCAL_MEM_FENCE);
        if (l == 0)
            out[0] = part[0] + part[1]; // note: read of part[1] by work-item 0
    }
}
