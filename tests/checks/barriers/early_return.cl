// The last group is padded, and its spare work-items leave before the barrier.
// run: -g 8,4 -l 4,2 -a width=6 -a 'out=zeros[4, 8]'
__kernel void padded(int width, __global int* out)
{
    __local int tile[2][4];
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width)
        return; // note: they leave by this `return`
    tile[y % 2][x % 4] = x;
    barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: do: (4, 0) to (5, 0) and (4, 1) to (5, 1). Work-items that do not: (6, 0) to (7, 0) and (6, 1) to (7, 1)
    out[y * 8 + x] = tile[0][0];
}
