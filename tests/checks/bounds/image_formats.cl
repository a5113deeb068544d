// run: -g 1 -a 'bytes=fill(1)[2, 2] as rgba unorm_int8' -a 'whole=fill(3)[2, 2] as rgba signed_int32'
// run: -a 'dst=zeros[2, 2] as rgba unsigned_int8' -a 'given=sampler(clamp_to_edge, linear)' -a 'out=zeros[8]'
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__constant sampler_t unit = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
__constant sampler_t tiled = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

__kernel void formats(__read_only image2d_t bytes, __read_only image2d_t whole, __write_only image2d_t dst,
                      sampler_t given, __global float* out)
{
    int2 at = 0;
    float2 centre = 0.5f;
    out[0] = read_imagef(bytes, nearest, at).x + read_imagei(whole, nearest, centre).x;
    out[1] = read_imagef(bytes, given, centre).x + read_imagef(bytes, unit, centre).x;
    out[2] = read_imageui(bytes, at).x; // finds: image: `read_imageui` is undefined for bytes, whose channels are unorm_int8
    out[3] = read_imageui(whole, nearest, at).x; // finds: image: Use read_imagei
    out[4] = read_imagei(whole, given, centre).x; // finds: image: undefined for integers
    out[5] = read_imagef(bytes, given, at).x; // finds: image: blends pixels, which is undefined with integer coordinates
    out[6] = read_imagef(bytes, unit, at).x; // finds: image: Use CLK_NORMALIZED_COORDS_FALSE
    out[7] = read_imagef(bytes, tiled, centre).x; // finds: image: unless the coordinates are normalised
    write_imageui(dst, at, (uint4)(1));
    write_imagef(dst, at, (float4)(1)); // finds: image: Use write_imageui
    write_imagei(dst, at, (int4)(1)); // clyde: ignore image
}
