// Find the instability: this rod cools well for hundreds of frames, and then blows up.
//
// Play pauses in the frame of the first infinity. Wind back to where it began. What has grown too large?

__kernel void cool(__global const float* now, __global float* next, float dt)
{
    int i = get_global_id(0), last = get_global_size(0) - 1;
    float curvature = now[max(i - 1, 0)] - 2 * now[i] + now[min(i + 1, last)];
    next[i] = now[i] + dt * curvature;
}
