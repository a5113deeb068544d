// run: --check races -g 16 -l 8 -a in=iota[32] -a out=zeros[16]
kernel void k(global const int* in, global int* out)
{
    local int a[8], b[8];
    int l = get_local_id(0);
    event_t first = async_work_group_copy(a, in, 8, 0);
    event_t second = async_work_group_copy(b, in + 8, 8, 0); // finds: data-race: lasts until
    wait_group_events(1, &first);
    int sum = a[7 - l];
    sum += b[7 - l]; // note: read of b
    wait_group_events(1, &second);
    out[get_global_id(0)] = sum + b[l];
}
