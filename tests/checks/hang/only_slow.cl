// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a n=1000000000000 -a 'out=zeros[1]'
__kernel void slow(__global volatile long* out, long n) // finds: timeout: may only be slow
{
    long i = 0;
    bool done = false;
    while (!done) { // note: runs for more than
        for (int k = 0; k < 2; k++)
            out[0] = k;
        if (++i == n)
            done = true;
    }
}
