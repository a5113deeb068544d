// needs: atomics
// run: -g 4 -l 4 -a 'counts=zeros[3]' -a 'tallies=zeros[1]' --check bounds,races --options=-cl-std=CL3.0
// result: counts = [1, 1, 1]
typedef struct {
    atomic_uint hits;
    atomic_float last;
} Tally;

void hit(volatile __global atomic_uint* hits)
{
    atomic_fetch_add(hits, 1u); // finds: out-of-bounds: update of tallies[1]
}

__kernel void atomic_types(__global atomic_int* counts, __global Tally* tallies)
{
    int i = get_global_id(0);
    atomic_fetch_add_explicit(counts + i, 1, memory_order_relaxed, memory_scope_device); // finds: out-of-bounds: update of counts[3]
    hit(&tallies[i / 3].hits);
    atomic_store(&tallies->last, 0.5f);
}
