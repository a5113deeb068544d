// Operands are evaluated once, and only if C says so; a skipped one is not shown.
// run: -g 1 -a 'a=[5, 6]' -a 'out=zeros[2]' -a n=2
// result: out = [2, 1]
int counted(int* calls) { return ++*calls; }

__kernel void evaluation(__global const int* a, __global int* out, int n)
{
    int i = 0, calls = 0, far = 100;
    assert(a[i++] == 5);
    assert(a[i++] == 5); // finds: assertion: a[i++] == 5
    // values: {"a[i++]": 6}
    assert(far < n && a[far] > 0); // finds: assertion: far < n && a[far] > 0
    // values: {"far": 100, "n": 2}
    assert(n == 2 || counted(&calls));
    assert_near(counted(&calls), 1, 0);
    out[0] = i;
    out[1] = calls;
}
