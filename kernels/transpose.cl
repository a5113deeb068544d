// Transpose: neighbouring work-items should touch neighbouring addresses.
//
// `naive` writes a whole row apart from one work-item to the next, which is
// slow on a GPU. `tiled` turns a tile in local memory, and so both reads and
// writes along rows. Run after each other, they give the matrix back.

#define TILE 16

__kernel void naive(__global const float* in, __global float* out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}

__kernel void tiled(__global const float* in, __global float* out, int n)
{
    // The spare column keeps the entries of a column in different memory banks.
    __local float tile[TILE][TILE + 1];
    int lx = get_local_id(0), ly = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    tile[ly][lx] = in[(top + ly) * n + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + ly) * n + top + lx] = tile[lx][ly];
}
