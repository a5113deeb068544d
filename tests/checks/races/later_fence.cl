// run: --check races -g 8 -l 4 -a 'out=zeros[8]'
// Every group makes the same accesses, but only the first has the right barrier between them.
__kernel void later(__global int* out)
{
    __local int tile[4];
    int l = get_local_id(0);
    tile[l] = l; // finds: data-race: tile[
    barrier(get_group_id(0) == 0 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = tile[3 - l]; // note: races with
}
