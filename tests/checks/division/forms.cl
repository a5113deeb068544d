// run: -g 1 -a zero=0 -a minus=-1 -a 'a=[-2147483648, 6]' -a 'out=zeros[4]'
// result: out = [7, 0, 3, 9]
__kernel void forms(int zero, int minus, __global int* a, __global int* out)
{
    int seven = 7;
    out[0] = seven / zero; // finds: division-by-zero: integer division by zero in `seven / zero`
    // values: {"seven": 7, "zero": 0}
    out[1] = seven % (uint)zero; // finds: division-by-zero: division by zero
    int kept = a[0] / minus; // finds: division-by-zero: most negative integer by -1
    kept += a[0] % minus; // finds: division-by-zero: most negative
    a[0] /= minus; // finds: division-by-zero: most negative
    long wide = LONG_MIN;
    wide /= minus; // finds: division-by-zero: most negative
    wide = (long)a[0] / minus;
    int i = 1;
    a[i++] %= zero; // finds: division-by-zero: division by zero
    char narrow = -128;
    narrow /= minus;
    char2 unwidened = (char2)(1, -128);
    unwidened /= (char)minus; // finds: division-by-zero: most negative
    float real = seven / (float)zero;

    int4 lanes = (int4)(8, 9, 10, 11) / (int4)(1, 3, zero, 1); // finds: division-by-zero: by zero
    out[2] = lanes.y;
    uchar2 bytes = (uchar2)(9, 9);
    bytes /= (uchar)zero; // finds: division-by-zero: by zero
    out[3] = bytes.x + (zero != 0 ? seven / zero : 0) + i - 2;
}
