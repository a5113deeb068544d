// run: --check races -g 8 -l 8 -a out=zeros[8] --options=-cl-std=CL3.0
// needs: atomics
kernel void k(global int* out)
{
    local atomic_int count;
    if (get_local_id(0) == 0)
        atomic_init(&count, 0); // finds: data-race: atomic update on line 8
    atomic_fetch_add_explicit(&count, 1, memory_order_relaxed, memory_scope_work_group);
}
