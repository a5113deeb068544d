// run: --check deep -g 8 -a 'pick=iota[8]' --options=-cl-std=CL1.1
// device: cpu
__kernel void either(__global const int* pick)
{
    if (pick[get_global_id(0)] % 2 == 0)
        barrier(CLK_LOCAL_MEM_FENCE); // note: others reach this one
    else
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: do not all reach
}
