// run: --check races -g 8 -l 8 -a out=zeros[8]
kernel void k(global int* out)
{
    local int part[8];
    part[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    async_work_group_copy(out, part, 8, 0); // finds: data-race: never waited for
}
