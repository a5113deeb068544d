// run: --check all -g 8 -l 4 -a in=iota[400] -a out=zeros[8]
// result: out = [390, 391, 392, 393, 394, 395, 396, 397]
kernel void k(global const int* in, global int* out)
{
    local int tile[40][4], columns[2][4];
    event_t all = 0, each[2];
    for (int row = 0; row < 40; row++)
        all = async_work_group_copy(tile[row], in + row * 10 + get_group_id(0) * 4, 4, all);
    for (int c = 0; c < 2; c++)
        each[c] = async_work_group_strided_copy(columns[c], in + c, 4, 2, 0);
    wait_group_events(1, &all);
    wait_group_events(2, each);
    int l = get_local_id(0);
    tile[39][l] += columns[1][3 - l] - columns[0][3 - l] - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    all = async_work_group_copy(out + get_group_id(0) * 4, tile[39], 4, 0);
    wait_group_events(1, &all);
    tile[39][l] = 0;
}
