// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a n=5
__kernel void downwards(__global volatile uint* out, uint n)
{
    for (int k = 0; k < 3; k++)
        out[0] = k;
    for (uint i = n; i >= 0; i--) // finds: timeout: true for every value of the type
        out[0] = i;
}
