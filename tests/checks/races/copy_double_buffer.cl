// run: --check all -g 4 -l 4 -a in=iota[16] -a out=zeros[4]
// result: out = [36, 32, 28, 24]
kernel void k(global const int* in, global int* out)
{
    local int parts[2][4];
    int sum = 0;
    event_t next = async_work_group_copy(parts[0], in, 4, 0);
    for (int turn = 0; turn < 3; turn++) {
        wait_group_events(1, &next);
        next = async_work_group_copy(parts[(turn + 1) % 2], in + 4 * turn + 4, 4, 0);
        sum += parts[turn % 2][3 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    wait_group_events(1, &next);
    out[get_global_id(0)] = sum + parts[1][3 - get_local_id(0)];
}
