// run: --check all -g 8 -l 4 -a 'data=iota[8]' -a 'out=zeros[8]'
__kernel void staged(__global int* data, __global int* out)
{
    __local int tile[4], early[4];
    int l = get_local_id(0);
    __global int* part = data + 4 * get_group_id(0);
    event_t done = async_work_group_copy(tile, part, 4, 0);
    async_work_group_copy(early, part, 4, done); // finds: data-race: asynchronous write by group 0
    int sum = early[l];
    wait_group_events(1, &done);
    part[l] = tile[3 - l];
    out[get_global_id(0)] = sum;
}
