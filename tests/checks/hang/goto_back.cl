// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a n=8
__kernel void halve(__global volatile int* out, int n)
{
    int turns = 0;
again:
    if (n == 0)
        goto done;
    out[0] = turns++;
    n = (n + 1) / 2;
    goto again; // finds: timeout: the loop does not end
    // values: {"n": 1}
done:
    out[1] = turns;
}
