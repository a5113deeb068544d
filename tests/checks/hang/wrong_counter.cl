// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a n=5
int sum_to(int n, __global volatile int* out)
{
    int j = 0;
    for (int i = 0; i < n; j++) // finds: timeout: the loop on `i < n` does not end
        // values: {"i": 0, "n": 5}
        out[0] = j;
    return j;
}

__kernel void wrong(__global volatile int* out, int n)
{
    for (int k = 0; k < n; k++)
        out[1] = sum_to(n, out); // note: `sum_to` is called here
}
