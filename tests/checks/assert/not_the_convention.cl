// Two trailing parameters of the convention's types that exist under NDEBUG too are the user's.
// run: -g 1 -a 'counts=zeros[2]' -a 'sum=zeros[1]'
// result: counts = [12, 0]
__kernel void plain(__global ulong* counts, __global float* sum)
{
    counts[0] = 12;
}
