// run: --check all -g 4 -l 4 -a out=zeros[4]
// needs: lane stores
// result: out = [3, 3, 3, 3]
kernel void k(global int* out)
{
    local int4 lanes;
    lanes[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = lanes.w;
}
