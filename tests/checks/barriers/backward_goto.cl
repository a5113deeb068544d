// run: -g 4 -l 4 -a 'counts=fill(2)[4]'
__kernel void again(__global int* counts)
{
    int left = counts[get_global_id(0)];
top:
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (--left > 0)
        goto top; // unchecked: this path cannot be followed
    counts[get_global_id(0)] = left;
}
