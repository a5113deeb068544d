// run: -g 64
__kernel void shifted(__global float* out, __global const float* rgb)
{
    int i = get_global_id(0);
    out[i + 1] = rgb[3 * i + 2]; // finds: out-of-bounds: The size of out was only a guess
}
