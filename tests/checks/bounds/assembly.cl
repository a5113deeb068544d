// run: -g 1
__kernel void assembly(__global int* out)
{
    __asm__ volatile(""); // unchecked: inline assembly
    out[0] = 1;
}
