// run: -g 8 -l 4 -a 'in=iota[8]' -a 'out=zeros[8]'
__kernel void copies(__global const int* in, __global int* out)
{
    __local int tile[4];
    event_t event = 0;
    if (in[get_global_id(0)] != 5)
        event = async_work_group_copy(tile, in, 4, 0); // finds: barrier-divergence: this `async_work_group_copy`
    if (in[get_global_id(0)] != 6)
        wait_group_events(1, &event); // finds: barrier-divergence: do not: 6
    out[get_global_id(0)] = 1;
}
