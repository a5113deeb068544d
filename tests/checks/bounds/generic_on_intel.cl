// run: --check all -g 4 -l 4 -a out=zeros[4] --options=-cl-std=CL3.0
// needs: intel
void add(int* to, int i)
{
    to[i] += 1; // finds: out-of-bounds: update of own[3] ;; data-race: shared[0]
}

kernel void k(global int* out)
{
    local int shared[4];
    int i = get_global_id(0), own[3] = {0};
    shared[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    add(own, i);
    add(shared, i / 2);
    add(out, i);
}
