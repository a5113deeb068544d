// Find the NaN: the line where it begins, not those that it flows through.
//
// This launch has the NaN check on. The true variance is never negative.

__kernel void deviations(__global const float2* moments, __global float* score)
{
    int i = get_global_id(0);
    float mean = moments[i].x, mean_square = moments[i].y;
    float deviation = sqrt(mean_square - mean * mean);
    score[i] = mean + 2 * deviation;
}
