// run: -g 8,4 -l 8,1 -a out=zeros[32]
kernel void k(global int* out)
{
    if (get_global_id(1) < 2)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(1) * 8 + get_global_id(0)] = 1;
}
