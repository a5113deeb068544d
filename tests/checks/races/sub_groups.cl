// run: --check all -g 128 -l 64 -a out=zeros[128] --options=-cl-std=CL3.1
// needs: intel
kernel void k(global int* out)
{
    local int ordered[64], across[64], unfenced[64];
    int l = get_local_id(0);
    ordered[l] = sub_group_reduce_add(l);
    across[l] = l; // finds: data-race: read on line 11
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    int sum = ordered[l ^ 1];
    sum += across[63 - l];
    unfenced[l] = sub_group_broadcast(sum, 0); // finds: data-race: read on line 14
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = sum + unfenced[l ^ 1];
}
