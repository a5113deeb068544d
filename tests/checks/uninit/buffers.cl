// run: -g 4 -a 'work=unset[4, 2]' -a 'spare=zeros[4]' -a 'out=zeros[8]' --check uninit
__kernel void partly(__global int* work, __global int* spare, __global int* out) // note: `work` starts unset
{
    int i = get_global_id(0);
    work[2 * i] = i;
    out[2 * i] = work[2 * i] + 1;
    spare[i] = work[2 * i + (i == 3)];
    out[2 * i + 1] = spare[i] + 1; // finds: uninitialized: it comes from `work`
    // values: {"index": 3}
    work[2 * i + 1] += 1; // finds: uninitialized: nothing has written work[1]
}
