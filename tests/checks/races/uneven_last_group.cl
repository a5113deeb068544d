// run: --check all -g 10,5 -l 4,4 -a out=zeros[51] --options=-cl-std=CL2.0
// needs: intel
kernel void k(global int* out)
{
    local int tile[4][4];
    int x = get_local_id(0), y = get_local_id(1), i = get_global_linear_id();
    tile[y][x] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[y][3 - x]; // finds: uninitialized: nothing has written tile[0][3]
    if (i >= 48)
        out[50] = i; // finds: data-race: work-item (8, 4) of group (2, 1)
}
