// Find the forbidden read: the host has promised that a buffer is only written.
//
// The launch gives each buffer the access flag that its host program would.

__kernel void accumulate(__global const float* part, __global float* total)
{
    int i = get_global_id(0);
    total[i] += part[i];
}
