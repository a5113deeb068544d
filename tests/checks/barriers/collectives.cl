// needs: intel
// run: -g 32 -l 32 -a 'in=iota[32]' -a 'out=zeros[32]' --options=-cl-std=CL3.0
__attribute__((intel_reqd_sub_group_size(8))) __kernel void collectives(__global const int* in, __global int* out)
{
    int value = in[get_global_id(0)], sum = 0;
    if (get_sub_group_id() == 1)
        sum += sub_group_reduce_add(value);
    if (value < 16)
        sum += sub_group_scan_inclusive_add(value);
    if (value < 20)
        sum += sub_group_reduce_max(value); // finds: barrier-divergence: a sub-group reaches this `sub_group_reduce_max`. Work-items that do: 16 to 19. Work-items that do not: 20 to 23
    if (value != 30)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: do not: 30
    if (work_group_any(value == 3))
        sum += work_group_reduce_add(value);
    if (value > 0 && work_group_all(value)) // finds: barrier-divergence: a work-group reaches this `work_group_all`
        sum++;
    out[get_global_id(0)] = sum;
}
