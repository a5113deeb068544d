// run: -g 8 -l 4 -a 'in=iota[8]' -a 'out=zeros[64]' -a 'given=local[4]' --check uninit
float middle(__local float* row)
{
    return row[2] * 2; // finds: uninitialized: nothing has written grid[1][2]
}

__kernel void shared(__global const float* in, __global float* out, __local float* given)
{
    __local float grid[2][4], copied[8]; // note: `grid` is declared here
    __local int count;
    int l = get_local_id(0);
    grid[0][l] = l;
    if (l != 2)
        grid[1][l] = given[l] = l;
    atomic_inc(&count); // finds: uninitialized: nothing has written it
    event_t event = async_work_group_copy(copied, in, 6, 0);
    wait_group_events(1, &event);
    barrier(CLK_LOCAL_MEM_FENCE);

    __global float* own = out + 4 * get_global_id(0);
    own[0] = middle(grid[0]) + middle(grid[1]);
    float kept = given[l];
    own[1] = kept + 1; // finds: uninitialized: it comes from `given`
    own[2] = given[3 - l]; // finds: uninitialized: is stored in `own[2]`, but nothing has written given[2]
    own[3] = copied[l] + copied[l + 3]; // finds: uninitialized: nothing has written copied[6]
    event = async_work_group_copy(out + 32 + 8 * get_group_id(0), copied, 8, 0); // finds: uninitialized: comes from `copied`
    wait_group_events(1, &event);
}
