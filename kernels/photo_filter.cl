// Photo filter: move the controls, and drag the line to compare before and after.
//
// Drop your own JPEG or PNG file onto `photo`. A drag on the picture moves the light.

__kernel void develop(__global const uchar4* photo, __global uchar4* developed, float exposure,
                      float saturation, float vignette, float3 tint, float2 light)
{
    float2 place = (float2)(get_global_id(0), get_global_id(1));
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    // A file holds about the square root of the light, and it is light that adds up.
    float3 colour = convert_float3(photo[i].xyz) / 255;
    colour *= colour * exposure * tint;
    colour = max(mix((float3)(dot(colour, (float3)(0.21f, 0.72f, 0.07f))), colour, saturation), 0.0f);
    float2 apart = (place - light) / get_global_size(0);
    colour /= 1 + vignette * dot(apart, apart);
    // Bright parts roll off, as on film.
    colour *= rsqrt(1 + colour * colour);
    developed[i] = (uchar4)(convert_uchar3_sat(255 * sqrt(colour)), photo[i].w);
}
