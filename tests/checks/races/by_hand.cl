// run: --check races -g 8 -l 2 -a 'parts=zeros[4]' -a 'done=zeros[2]'
__kernel void last_group_sums(__global volatile int* parts, __global int* done)
{
    if (get_local_id(0) != 0)
        return;
    parts[get_group_id(0)] = 5; // unchecked: with that on line 10
    mem_fence(CLK_GLOBAL_MEM_FENCE); // unchecked: `mem_fence` may rule out
    if (atomic_inc(done) == 3)
        for (int g = 0; g < 4; g++)
            done[1] += parts[g];
}
