// Constructs that a careless rewriting breaks. Nothing here is out of bounds.
// run: -g 1 -a 'f=[1, 2, 3, 4]' -a 'c=[-5, 1]' -a 'pick=[1]' -a 'out=zeros[14]'
// result: out = [8, 4, 251, 5, 3, 10, 2, 98, 7, 2, 3, 2, 1, 4]
#define COUNT 4
typedef struct { const int fixed; union { int whole; float real; }; } mixed;
typedef float row[2];
__constant char* __constant names[] = {"a", "b"};

int nothing_taken() { return 1; }
void nothing_done(__global float* p) {}
__attribute__((overloadable)) int width(char x) { return 1; }
__attribute__((overloadable)) int width(int x) { return 4; }

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void awkward(
    __global float* restrict f, __global const char* c, __global const int* pick, __global float* out)
{
#pragma OPENCL FP_CONTRACT ON
    int one = pick[0], zero = one - nothing_taken();
    out[0] = dot((float4)(f[one]), (float4)f[zero]);
    out[1] = ((float2)(f[zero], f[one + 2])).y;
    out[2] = as_uchar(c[zero]);
    out[3] = abs(c[zero]) * width(c[one]);
    struct { int a[2]; } unnamed[2] = {[1] = {{2, 3}}, [0].a[1] = pick[zero]};
    unnamed[zero] = unnamed[one];
    out[4] = unnamed[zero].a[one];
    float sum = 0;
#pragma unroll COUNT
    for (__global float* p = f + zero; p < f + COUNT; p++)
        sum += *p;
    out[5] = sum;
    mixed pair[2] = {{1, {1}}, {2, {2}}};
    mixed copy = pair[one];
    out[6] = pair[one].whole + copy.fixed * 0;
    out[7] = "abc"[one];
    switch (one) {
    case 1:
        out[8 * one] = ({ int t = f[one + 1]; t + f[3 * one]; });
        break;
    }
    out[9] = as_float(as_uint(f[one]));
    out[10] = ((__global row*)f)[one][zero];
    out[11] = (int[]){1, 2}[one];
    if (zero)
        f[100] = 0;
    else
        out[12] = pick[zero] ?: f[100];
    nothing_done(f);
    out[13] = names[one][zero] - 'b' + 4; // unchecked: whose buffer is not known
}
