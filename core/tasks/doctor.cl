// One fault for each check, which the doctor expects it to find. `zero` is 0.

__kernel void faults(__global int* numbers, __global float* reals, int zero)
{
    int i = get_global_id(0);
    assert(i < 7);
    numbers[0] = i;
    numbers[i + 1] = i;
    reals[i] = log((float)(zero - 1)) + i / zero;
}

__kernel void squares(__global int* numbers)
{
    int i = get_global_id(0);
    numbers[i] = i * i;
}
