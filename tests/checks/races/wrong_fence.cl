// run: --check races -g 4,2 -l 4,2 -a 'staged=zeros[8]' -a 'out=zeros[8]'
__kernel void swap(__global int* staged, __global int* out)
{
    __local int tile[2][4];
    int x = get_local_id(0), y = get_local_id(1);
    staged[y * 4 + x] = x; // finds: data-race: lacks CLK_GLOBAL_MEM_FENCE
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[y][x] = staged[y * 4 + 3 - x]; // finds: data-race: on tile[0][0]: write by work-item (0, 0)
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[y * 4 + x] = tile[1 - y][x];
}
