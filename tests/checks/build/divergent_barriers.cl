// run: --ndebug -k uniform -g 8 -l 4
void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }

__kernel void divergent(int n)
{
    int i = get_global_id(0), twice = 2 * i;
    if (twice < n)
        wait(); // finds: barrier-divergence: `wait` has a barrier, and stands under `twice < n`
    for (int k = get_local_id(0); k < n; k += 64)
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: `k < n`
    for (int k = 0; k < n; k++) {
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: after a `break`
        if (k == i)
            break;
    }
    if (i >= n)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: after a `return` under `i >= n`
}

__kernel void uniform(int n)
{
    int i = get_global_id(0), l = get_local_id(0), first = i;
    first -= l;
    if (get_group_id(0) < n && i - l < n && i / 4 < n && first < n)
        wait();
    for (int k = l; k < n; k++)
        if (k == 2)
            break;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l > 0)
        return;
}
