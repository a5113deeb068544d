// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a x=7
__kernel void odd(__global volatile long* out, long x)
{
    while (x != 0) { // finds: timeout: steps over
        out[0] = x;
        x -= 2;
    }
}
