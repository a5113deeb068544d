// run: --check races -g 2 -l 2 -a 'far=zeros[20]' -a 'out=zeros[2]'
// Each element is read a power of two of barriers after it was written.
// result: out = [171, 0]
__kernel void patient(__global int* far, __global int* out)
{
    __local int near[20];
    int l = get_local_id(0), sum = 0;
    for (int k = 0; l == 1 && k < 20; k++)
        near[k] = far[k] = k;
    for (int turn = 1; turn <= 1 << 18; turn++) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (l == 0 && popcount(turn) == 1)
            sum += (near[31 - clz(turn)] + far[31 - clz(turn)]) / 2;
        if (turn < 0)
            near[l] = 0;
    }
    out[l] = sum;
}
