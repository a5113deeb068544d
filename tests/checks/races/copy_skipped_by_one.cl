// run: --check races -g 8 -l 8 -a in=iota[8] -a out=zeros[8]
kernel void k(global const int* in, global int* out)
{
    local int part[4];
    event_t done = 0;
    if (in[get_local_id(0)] != 5)
        done = async_work_group_copy(part, in, 4, 0); // finds: barrier-divergence: do not all make this copy
    wait_group_events(1, &done);
    out[get_global_id(0)] = part[get_local_id(0) % 4];
}
