// run: --check deep -g 4 -a 'total=zeros[1]' -a 'sums=zeros[4]'
// device: cpu
// Zeros are values too.
__kernel void add_up(__global int* total, __global float4* sums)
{
    int i = get_global_id(0);
    atomic_add(total, i);
    sums[i] += 1;
}
