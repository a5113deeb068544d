// Find the unset value: the deep check sees what a real device cannot.
//
// This launch has the deep check on, which runs it again in Oclgrind.

__kernel void signs(__global const int* values, __global int* sign)
{
    int i = get_global_id(0);
    int result;
    if (values[i] > 0)
        result = 1;
    else if (values[i] < 0)
        result = -1;
    sign[i] = result;
}
