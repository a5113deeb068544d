// run: --check all -g 8 -l 8 -a out=zeros[8] -a 'room=local[64]'
// result: out = [7, 6, 5, 4, 3, 2, 1, 0]
kernel void k(global int* out, local int* room)
{
    local int* aligned = (local int*)(((size_t)room + 15) & ~(size_t)15);
    int l = get_local_id(0), skipped = aligned - room;
    aligned[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = room[skipped + 7 - l];
}
