// Tuning: let Clyde search for the fastest matrix multiply.
//
// A group of GROUP_X by GROUP_Y work-items computes one block of `c`, and each
// work-item EACH_X by EACH_Y elements of it, DEPTH terms at a time. The launch
// file lists the values to try: choose Run > Tune.

#define BLOCK_X (GROUP_X * EACH_X)
#define BLOCK_Y (GROUP_Y * EACH_Y)

__kernel void multiply(__global const float* a, __global const float* b, __global float* c, int n)
{
    __local float tile_a[BLOCK_Y][DEPTH], tile_b[DEPTH][BLOCK_X];
    int lx = get_local_id(0), ly = get_local_id(1);
    int left = get_group_id(0) * BLOCK_X, top = get_group_id(1) * BLOCK_Y;
    float sums[EACH_Y][EACH_X] = {{0}};
    for (int start = 0; start < n; start += DEPTH) {
        for (int i = ly * GROUP_X + lx; i < BLOCK_Y * DEPTH; i += GROUP_X * GROUP_Y)
            tile_a[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
        for (int i = ly * GROUP_X + lx; i < DEPTH * BLOCK_X; i += GROUP_X * GROUP_Y)
            tile_b[i / BLOCK_X][i % BLOCK_X] = b[(start + i / BLOCK_X) * n + left + i % BLOCK_X];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++)
            for (int y = 0; y < EACH_Y; y++)
                for (int x = 0; x < EACH_X; x++)
                    sums[y][x] += tile_a[y * GROUP_Y + ly][k] * tile_b[k][x * GROUP_X + lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int y = 0; y < EACH_Y; y++)
        for (int x = 0; x < EACH_X; x++)
            c[(top + y * GROUP_Y + ly) * n + left + x * GROUP_X + lx] = sums[y][x];
}
