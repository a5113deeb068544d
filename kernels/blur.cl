// Blur: two steps that pass a picture from one to the next.
//
// Drop a PNG file onto `src` to blur your own picture. Its pixels arrive as
// float4, from 0 to 1.

#ifndef RADIUS
#define RADIUS 4
#endif

void blur_along(int2 direction, __global const float4* src, __global float4* dst,
                int width, int height)
{
    int2 here = (int2)(get_global_id(0), get_global_id(1));
    int2 last = (int2)(width - 1, height - 1);
    float4 sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++) {
        int2 at = clamp(here + k * direction, (int2)(0), last);
        sum += src[at.y * width + at.x];
    }
    dst[here.y * width + here.x] = sum / (2 * RADIUS + 1);
}

__kernel void blur_rows(__global const float4* src, __global float4* dst,
                        int width, int height)
{
    blur_along((int2)(1, 0), src, dst, width, height);
}

__kernel void blur_columns(__global const float4* src, __global float4* dst,
                           int width, int height)
{
    blur_along((int2)(0, 1), src, dst, width, height);
}
