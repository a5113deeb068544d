// Matrix multiply: tiles in local memory spare most reads of global memory.
//
// A group loads one tile of `a` and one of `b`, and each value is then used
// TILE times. `n` must be a multiple of TILE.

__kernel void multiply(__global const float* a, __global const float* b, __global float* c, int n)
{
    __local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[ly][lx] = a[y * n + start + lx];
        tile_b[ly][lx] = b[(start + ly) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tile_a[ly][k] * tile_b[k][lx];
        // Nobody may load the next tiles while others still read these.
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}
