// The user's own `assert` macro and `PRINT` function are left alone.
// run: -g 1 -a 'out=zeros[2]'
// result: out = [7, 9]
#define assert(condition) if (!(condition)) out[0] = 7

int PRINT(int x) { return x + 1; }

__kernel void own(__global int* out)
{
    assert(0);
    out[1] = PRINT(8);
}
