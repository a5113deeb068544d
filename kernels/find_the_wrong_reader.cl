// Find the wrong reader: each format of image has its own.
//
// This image holds whole numbers, and the kernel asks for fractions.

__kernel void brightness(__read_only image2d_t photo, __global float* out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 pixel = read_imagef(photo, at);
    out[at.y * get_image_width(photo) + at.x] = dot(pixel.xyz, (float3)(0.21f, 0.72f, 0.07f));
}
