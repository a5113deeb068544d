// run: --check all -g 16 -l 8 -a out=zeros[16] -a n=zeros[2] -a flag=zeros[1] -a fixed=[5] --options=-cl-std=CL3.0
// needs: atomics
// result: n = [8, 8]
kernel void k(global int* out, global atomic_int* n, global atomic_flag* flag, global int* fixed)
{
    local atomic_flag own;
    memory_order order = memory_order_relaxed;
    memory_scope scope = memory_scope_work_group;
    atomic_flag_clear_explicit(&own, order, scope);
    atomic_flag_clear_explicit(flag, memory_order_relaxed, memory_scope_device);
    atomic_fetch_add_explicit(n + get_group_id(0), 1, order, scope);
    int i = get_global_id(0), expected = 0;
    if (i % 2)
        atomic_compare_exchange_strong_explicit((global atomic_int*)fixed, &expected, 1, order, order, memory_scope_device);
    else
        expected = *fixed;
    out[i] = expected;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    expected += out[i ^ 1];
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    out[i] = expected;
}
