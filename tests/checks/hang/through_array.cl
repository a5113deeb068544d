// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a n=1000000000000 -a 'out=zeros[1]'
// The exit depends on the counter only through an array's initialiser.
__kernel void slow(__global volatile long* out, long n) // finds: timeout: may only be slow
{
    long i = 0;
    for (;;) {
        long left[1] = {n - i++};
        out[0] = i;
        if (left[0] == 0)
            break;
    }
}
