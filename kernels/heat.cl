// Heat: a simulation runs one kernel for many frames, each on the last one's result.
//
// The launch file swaps `now` and `next` after each frame. Press Play, and move `rate`.
// What happens above 0.25?

__kernel void spread(__global const float* now, __global float* next, float rate)
{
    int x = get_global_id(0), y = get_global_id(1);
    int w = get_global_size(0), h = get_global_size(1);
    // No heat leaves through the edges.
    float around = now[y * w + max(x - 1, 0)] + now[y * w + min(x + 1, w - 1)] +
                   now[max(y - 1, 0) * w + x] + now[min(y + 1, h - 1) * w + x];
    next[y * w + x] = now[y * w + x] + rate * (around - 4 * now[y * w + x]);
}
