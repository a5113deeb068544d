// run: --check deep -g 8 -l 4 -a 'out=zeros[8]' -a 'padded=zeros[8]' -a 'ways=zeros[8]'
// device: cpu
typedef struct { char tag; int value; } pair;

int sign_of(int x)
{
    int sign;
    if (x > 5)
        sign = 1;
    return sign;
}

__kernel void unset(__global int* out, __global pair* padded, __global float3* ways)
{
    int i = get_global_id(0), sum;
    for (int k = 0; k < 3; k++)
        sum += k;
    out[i] = sum; // finds: uninitialized: is stored
    if (sign_of(i)) // finds: uninitialized: decides a branch
        out[i] = 0;
    pair whole;
    whole.tag = 1;
    whole.value = 2;
    padded[i] = whole;
    ways[i] = (float3)(1, 2, 3);
}
