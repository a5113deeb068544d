// run: --check races -g 4 -l 4 -a in=iota[40] -a out=zeros[4]
// result: out = [39, 38, 37, 36]
kernel void k(global const int* in, global int* out)
{
    local int part[40];
    event_t done[40];
    for (int i = 0; i < 40; i++)
        done[i] = async_work_group_copy(part + i, in + i, 1, 0); // unchecked: too many are in flight
    wait_group_events(40, done);
    out[get_global_id(0)] = part[39 - get_local_id(0)];
}
