// run: --check races -g 8 -l 8 -a in=iota[16] -a out=zeros[8]
kernel void k(global const int* in, global int* out)
{
    local int part[8];
    event_t done = async_work_group_copy(part, in, 8, 0); // note: the earlier copy
    done = async_work_group_copy(out, part + 7, 1, done); // finds: data-race: has not been waited for
    wait_group_events(1, &done);
}
