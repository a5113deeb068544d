// run: --check races -g 16 -l 8 -a n=zeros[1] -a is_narrow=1 --options=-cl-std=CL3.0
// needs: atomics
kernel void k(global atomic_int* n, int is_narrow)
{
    memory_scope scope = is_narrow ? memory_scope_work_group : memory_scope_device;
    atomic_fetch_add_explicit(n, 1, memory_order_relaxed, scope); // finds: data-race: only within its scope
}
