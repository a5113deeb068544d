// Every work-item fails if `limit` is 0, and none if it is 1.
__kernel void failing(__global const float* in, __global float* out, float limit)
{
    int i = get_global_id(0);
    assert(in[i] < limit);
    out[i] = in[i];
}
