// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a n=1000000000000 -a 'out=zeros[1]'
// At the jump, all is the same each time but for a counter whose name is hidden there.
__kernel void slow(__global volatile long* out, long n) // finds: timeout: may only be slow
{
    for (long i = 0; i < n; i++) {
        int i = 0;
    again:
        out[0] = i;
        if (i++ == 0)
            goto again;
    }
}
