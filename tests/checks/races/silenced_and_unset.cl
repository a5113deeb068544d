// run: --check races -g 8 -l 4 -a out=zeros[8]
kernel void k(global int* out)
{
    local int t[5];
    int l = get_local_id(0);
    t[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    t[l] = l; // clyde: ignore data-race
    out[get_global_id(0)] = t[l + 1]; // finds: uninitialized: t[4]
}
