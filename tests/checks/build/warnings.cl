// run: -g 1
#define IS_ZERO(x) ((x) == 0)
#define IGNORE(x) (x)

__kernel void warned(__global int* out, int n)
{
    n == 3; // finds: build: comparison result unused
    if (IS_ZERO(n))
        IGNORE(n);
    out[0] = n;
}
