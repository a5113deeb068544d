// Find the overflow: a long takes the result, but the product is one of ints.
//
// This launch has the overflow check on.

__kernel void square(__global const int* distances, __global long* squares)
{
    int i = get_global_id(0);
    squares[i] = distances[i] * distances[i];
}
