// The two ends of a photo filter's cost, for the time from a slider to the screen.

__kernel void brighten(__global const uchar4* photo, __global uchar4* result, float gain)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    result[i] = convert_uchar4_sat(convert_float4(photo[i]) * gain);
}

__kernel void sharpen(__global const uchar4* photo, __global uchar4* result, float gain)
{
    int x = get_global_id(0), y = get_global_id(1);
    int w = get_global_size(0), h = get_global_size(1);
    float4 around = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            around += convert_float4(photo[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)]);
    float4 own = convert_float4(photo[y * w + x]);
    result[y * w + x] = convert_uchar4_sat(own + gain * (own - around / 9));
}
