// run: -g 1 -a 'src=fill(1)[2, 4]' -a 'dst=zeros[2, 4]' -a 'raw=sampler(none)' -a x=4
// run: -a 'safe=sampler(clamp)' -a 'line=zeros[3]' -a 'volume=zeros[2, 2, 2]'
__constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant sampler_t unguarded = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

float4 sample(__read_only image2d_t image, sampler_t with, int x)
{
    return read_imagef(image, with, (int2)(x, 0)); // finds: out-of-bounds: read of image at (4, 0)
}

__kernel void images(__read_only image2d_t src, __write_only image2d_t dst, sampler_t raw,
                     sampler_t safe, __read_only image1d_t line, __read_only image3d_t volume, int x)
{
    float4 sum = read_imagef(src, edge, (int2)(x, -7)) + sample(src, safe, x + 1) + sample(src, edge, x + 2);
    sum += read_imagef(src, unguarded, (int2)(x - 1, 1));
    sum += read_imagef(src, unguarded, (int2)(0, 2)); // finds: out-of-bounds: src is 4 x 2 pixels
    sum += read_imagef(src, (int2)(-1, 0)); // finds: out-of-bounds: read of src at (-1, 0)
    sum += sample(src, raw, x); // note: `sample` is called here
    sum += read_imagef(line, x); // finds: out-of-bounds: read of line at (4)
    sum += read_imagef(volume, (int4)(0, 0, 2, 0)); // finds: out-of-bounds: volume at (0, 0, 2)
    write_imagef(dst, (int2)(x - 1, 1), sum);
    write_imagef(dst, (int2)(x, 1), sum); // finds: out-of-bounds: write of dst at (4, 1)
}
