// run: -g 2 -a 'layers=iota[2, 1, 2] as r float' -a 'rows=iota[2, 2] as r float' -a 'long_row=iota[3] as r float'
// run: -a 'dst=zeros[2, 1, 1] as r float' -a 'out=zeros[8]'
// result: out = [1, 3, 1, 2, 3, 3, 3, 0]
// result: dst = [5, 0]
__constant sampler_t inside = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

__kernel void arrays(__read_only image2d_array_t layers, __read_only image1d_array_t rows,
                     __read_only image1d_buffer_t long_row, __write_only image2d_array_t dst, __global float* out)
{
    int i = get_global_id(0);
    out[4 * i] = read_imagef(layers, (int4)(1, 0, i, 0)).x;
    out[4 * i + 1] = read_imagef(layers, inside, (float4)(1.5f, 0.5f, 7, 0)).x;
    out[4 * i + 2] = read_imagef(rows, (int2)(1, i)).x;
    out[4 * i + 3] = read_imagef(long_row, 2 + i).x; // finds: out-of-bounds: read of long_row at (3)
    write_imagef(dst, (int4)(0, 0, 2 * i, 0), (float4)(5)); // finds: out-of-bounds: write of dst at (0, 0, 2)
    // values: {"x": 0, "y": 0, "layer": 2}
}
