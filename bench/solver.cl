// The kernels of bare_solver.cpp. bare_solver.cu compiles them as CUDA too.

__kernel void smooth(__global const float* in, __global const int* order, __global float* out, int n, float gain)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[y * n + x] = gain * (in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] + in[(y + 1) * n + x]);
}

__kernel void multiply(__global const float* in, __global const int* order, __global float* out, int n, float gain)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[y * n + k] * in[k * n + x];
    out[y * n + x] = gain * sum;
}

// Its indices come from memory, so no check can be proved away.
__kernel void gather(__global const float* in, __global const int* order, __global float* out, int n, float gain)
{
    int i = get_global_id(1) * n + get_global_id(0);
    out[i] = gain * in[order[i]];
}
