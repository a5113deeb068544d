// run: -g 1  -a 'f=[3e9, -1, 255.5, 0]' -a rows=70000 -a 'out=zeros[16]' --check overflow
__kernel void conversions(__global float* f, uint rows, __global long* out)
{
    out[0] = (int)f[0]; // finds: overflow: converts 3000000000 to an int, which holds
    uint index = f[1]; // finds: overflow: convert_uint_sat
    out[1] = convert_uchar(f[2]);
    out[2] = convert_uchar_rte(f[2]); // finds: overflow: converts 255.5 to a uchar, which holds 0 to 255
    out[3] = convert_uchar_rtn(f[2]) + index;
    out[4] = convert_int4((float4)(1, f[3] / f[3], 2, 3)).x; // finds: overflow: in lane 1, converts a NaN
    int sum = 5;
    sum += f[0]; // finds: overflow: `sum += f[0]` converts

    ulong bytes = rows * rows; // finds: overflow: wraps before it is widened: 70000 * 70000 = 4900000000
    size_t at = rows * rows + 7; // finds: overflow: cast an operand to ulong first
    out[5] = bytes + at + sum + (ulong)rows * rows;

    out[7] = mul24(rows * 256, 3u); // finds: overflow: operands of 24 bits (0 to 16777215), but `rows * 256` is 17920000
    out[8] = mad24((int)rows, (int)rows, 1);
    out[9] = mad24((int2)(2), (int2)(1, -128 * (int)rows), (int2)(5)).x; // finds: overflow: in full, 2 * -8960000 + 5 = -17919995
}
