// Unsigned wrapping, masked shifts, promoted and saturated arithmetic are all defined.
// run: -g 2 -a 'in=[2147483647, -1, 33, 100, -2147483648]' -a 'f=[2147483520, -2147483648, -0.9, 1e30, 255.9]'
// run: -a w=1024 -a 'out=zeros[32]' --check overflow
__kernel void defined(__global int* in, __global float* f, uint w, __global long* out)
{
    out += 16 * get_global_id(0);
    uint hash = (uint)in[0] * 2654435761u + (uint)in[1];
    char small = in[3];
    small += small;
    small++;
    out[0] = hash;
    out[1] = (in[3] << in[2]) + (in[1] << 31 >> 31) + small;
    out[2] = in[0] + in[1] - in[0] + in[4] * 1 / 2;
    out[3] = add_sat(in[0], in[0]) + (long)in[0] * in[0];
    out[4] = (long)(int)f[0] + (int)f[1] + (uint)f[2] + convert_int_sat(f[3]) + (uchar)f[4];
    out[5] = 4096u + in[1] * w;
    int before = get_global_id(0) - 1;
    uint mixed = get_global_id(0) * 0x9E3779B97F4A7C15ul;
    out[6] = before + (long)mixed + (bool)f[3];
    out[8] = (in + in[2] / 11) - in;
    out[7] = mul24(-8388608, in[3]) + mad24(16777215u, 2u, hash);
}
