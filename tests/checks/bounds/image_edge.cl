// run: -g 2 -a 'in=zeros[2, 2]' -a out=zeros[2]
const sampler_t pixels = CLK_ADDRESS_NONE | CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
const sampler_t shares = CLK_ADDRESS_NONE | CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t in, global float4* out)
{
    int i = get_global_id(0);
    out[i] = read_imagef(in, pixels, (float2)(1.999f, 0));
    out[i] += read_imagef(in, pixels, (float2)(i + 1, 0)); // finds: out-of-bounds: at (2
    out[i] += read_imagef(in, shares, (float2)(0, i)); // finds: out-of-bounds: is 2 x 2 pixels
}
