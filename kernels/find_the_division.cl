// Find the division: a GPU divides an integer by zero in silence.
//
// Some of the classes are empty.

__kernel void averages(__global const int* totals, __global const int* counts, __global int* mean)
{
    int i = get_global_id(0);
    mean[i] = totals[i] / counts[i];
}
