// run: --check all -g 64 -l 32 -a out=zeros[64] --options=-cl-std=CL3.0
// needs: sub-groups
kernel void k(global int* out)
{
    local int sums[32];
    local atomic_int counts[32];
    int l = get_local_id(0), lane = get_sub_group_local_id();
    sums[l] = 1;
    atomic_init(counts + l, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < get_max_sub_group_size(); step *= 2) {
        int left = lane >= step ? sums[l - step] : 0;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        sums[l] += left;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    }
    assert(sums[l] == sub_group_scan_inclusive_add(1));
    atomic_fetch_add_explicit(counts + get_sub_group_id(), 1, memory_order_relaxed, memory_scope_sub_group);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = work_group_reduce_max(sums[31 - l]) > 0;
}
