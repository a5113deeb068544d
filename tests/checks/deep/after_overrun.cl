// run: --check bounds,deep -g 4 -a 'in=iota[4]' -a 'out=zeros[4]'
// device: cpu
__kernel void shift(__global const int* in, __global int* out) // unchecked: out of bounds makes them too
{
    int i = get_global_id(0);
    int next = in[i + 1]; // finds: out-of-bounds: read of in[4]
    out[i] = next;
}
