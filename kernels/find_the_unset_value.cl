// Find the unset value: one path through the branches gives it none.
//
// This launch has the check for unset values on. Without it, the result may well look right.

__kernel void walk(__global const int* values, __global int* positions)
{
    int i = get_global_id(0);
    int step;
    if (values[i] > 0)
        step = 1;
    else if (values[i] < 0)
        step = -1;
    positions[i] += step;
}
