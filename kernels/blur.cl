// A box blur in two steps: along the rows, then along the columns of that result.
//
// Drop a PNG file onto `src` to blur your own picture. Its pixels arrive as float4, from 0 to 1.

#ifndef RADIUS
#define RADIUS 4
#endif

float4 mean_along(__global const float4* src, int2 direction, int width, int height)
{
    int2 here = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++) {
        int2 at = clamp(here + k * direction, (int2)(0), (int2)(width - 1, height - 1));
        sum += src[at.y * width + at.x];
    }
    return sum / (2 * RADIUS + 1);
}

__kernel void blur_rows(__global const float4* src, __global float4* dst, int width, int height)
{
    dst[get_global_id(1) * width + get_global_id(0)] = mean_along(src, (int2)(1, 0), width, height);
}

__kernel void blur_columns(__global const float4* src, __global float4* dst, int width, int height)
{
    dst[get_global_id(1) * width + get_global_id(0)] = mean_along(src, (int2)(0, 1), width, height);
}
