// One fault for each check, which the doctor expects it to find. `zero` is 0.

__kernel void faults(__global int* numbers, __global float* reals, int zero)
{
    int i = get_global_id(0);
    assert(i < 7);
    numbers[0] = i;
    numbers[i + 1] = i;
    reals[i] = log((float)(zero - 1)) + i / zero;
    int unset;
    if (numbers[1] == -1)
        unset = 0;
    reals[i] = unset + (INT_MAX - zero) * 2;
    if (i == zero)
        barrier(CLK_GLOBAL_MEM_FENCE);
}

__kernel void squares(__global int* numbers)
{
    int i = get_global_id(0);
    numbers[i] = i * i;
}
