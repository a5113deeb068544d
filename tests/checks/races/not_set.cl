// run: --check races -g 8 -l 4 -a 'extra=local[4]'
__kernel void unset(__global int* out, __local int* extra)
{
    __local int count, tile[5];
    int l = get_local_id(0);
    tile[l] = l;
    // The next group finds this in memory, and has still not written it.
    if (get_group_id(0) == 0)
        extra[l] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = tile[l + 1]; // finds: uninitialized: read of tile[4], which nothing has written
    // values: {"index": 4}
    sum += extra[3 - l]; // finds: uninitialized: extra[3]
    atomic_inc(&count); // finds: uninitialized: update of count
    out[get_global_id(0)] = sum;
}
