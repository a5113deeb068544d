// Find the overrun: the bounds check at work.
//
// This looks right, and on most devices it runs without complaint.

__kernel void differences(__global const float* values, __global float* steps, int n)
{
    int i = get_global_id(0);
    if (i < n)
        steps[i] = values[i + 1] - values[i];
}
