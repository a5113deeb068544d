// run: --check races -g 64 -l 64 -a n=zeros[1] --options=-cl-std=CL3.0
// needs: intel
kernel void k(global atomic_int* n)
{
    atomic_fetch_add_explicit(n, 1, memory_order_relaxed, memory_scope_sub_group); // finds: data-race: memory_scope_work_group
}
