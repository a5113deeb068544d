// Measures a device's peak rates, for one vector width at a time. Clyde defines VECTOR, LANES,
// STAIRS, which is 0, 1, 2 and so on in the lanes, and SUM, which adds up a vector's lanes.

#define READS 16

#define TWICE(text) text text
#define SIXTEEN_TIMES(text) TWICE(TWICE(TWICE(TWICE(text))))

// Each work-item reads READS vectors that lie `gap` apart.
float add_up(__global const VECTOR* at, int gap)
{
    VECTOR total = 0;
    SIXTEEN_TIMES(total += *at; at += gap;)
    return SUM(total);
}

__kernel void read_by_group(__global const VECTOR* in, __global float* out)
{
    int first = get_group_id(0) * get_local_size(0) * READS + get_local_id(0);
    out[get_global_id(0)] = add_up(in + first, get_local_size(0));
}

__kernel void read_by_launch(__global const VECTOR* in, __global float* out)
{
    out[get_global_id(0)] = add_up(in + get_global_id(0), get_global_size(0));
}

// 4096 operations in each work-item. Each waits for the one before, as in most kernels, so it is
// for the device to overlap work-items.
__kernel void multiply_and_add(__global float* out, float seed)
{
    VECTOR a = (VECTOR)(seed) + STAIRS, b = (VECTOR)(get_local_id(0));
    for (int turn = 0; turn < 64 / LANES; turn++) {
        SIXTEEN_TIMES(a = mad(b, a, b); b = mad(a, b, a);)
    }
    out[get_global_id(0)] = SUM(b);
}
