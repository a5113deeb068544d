// Clang's tree shows no read where these take their operand.
// run: -g 1 -a 'a=[1, 2, 3, 4]' -a n=4 -a 'out=zeros[3]'
// result: out = [3, 3, 4]
__kernel void reinterpreted(__global const int* a, int n, __global int* out)
{
    __global const int2* pairs = (__global const int2*)a;
    float sum = as_float(a[n]); // finds: out-of-bounds: read of a[4]
    sum += as_uchar4((a[n])).w; // finds: out-of-bounds: read of a[4]
    sum += as_int2(as_long(pairs[n / 2])).y; // finds: out-of-bounds: read of a[4..5]
    sum += as_uint((pairs + n / 2)->x); // finds: out-of-bounds: read of a[4
    sum += __builtin_choose_expr(1, a[n], a[n + 1]); // finds: out-of-bounds: read of a[4]
    sum += __builtin_convertvector(pairs[n / 2], float2).x; // finds: out-of-bounds: read of a[4..5]
    int i = 0, copy[1];
    __builtin_memcpy(copy, &i, sizeof i), sum += a[copy[0]]; // unchecked: __builtin_memcpy
    out[0] = as_int(as_float(a[++i])) + (int)sum;
    out[1] = a[as_uint(n) - 2];
    out[2] = as_uint(a[i + 2]);
}
