// run: --check races -g 16 -l 8
void put(__local int* tile, int value)
{
    tile[get_local_id(0)] = value; // finds: data-race: read on line 8
    barrier(CLK_LOCAL_MEM_FENCE);
}

int next(__local int* tile) { return tile[(get_local_id(0) + 1) % 8]; } // note: races with line 4

__kernel void twice(__global int* out)
{
    __local int tile[8];
    put(tile, 1);
    int sum = next(tile);
    put(tile, sum);
    out[get_global_id(0)] = next(tile);
}
