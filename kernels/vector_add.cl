// Vector add: one work-item for each element.
//
// The global size must be a multiple of the local size, so it is often larger than the data.
// The guard keeps the spare work-items out; remove it, and the bounds check says what they do.

__kernel void vector_add(__global const float* a, __global const float* b, __global float* sum,
                         const int n)
{
    int i = get_global_id(0);
    if (i < n)
        sum[i] = a[i] + b[i];
}
