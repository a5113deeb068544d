// Only the line where it begins, not those that it flows through.
// run: -g 1 --check nan -a zero=0 -a big=3e38 -a 'data=[nan, 1]' -a 'out=zeros[8]'
__kernel void first(float zero, float big, __global const float* data, __global float* out)
{
    float ratio = zero / zero; // finds: nan: `zero / zero` gives NaN from finite operands
    out[0] = sqrt(ratio * 2 + 1);
    out[1] = data[0] + data[1];
    out[2] = log(zero); // finds: nan: `log(zero)` gives infinity
    // values: {"zero": 0, "result": "-inf"}
    out[3] = big * 4 + zero; // finds: nan: `big * 4 + zero` gives infinity
    out[4] = big;
    out[4] += big; // finds: nan: infinity
    float2 pair = sqrt((float2)(data[0], zero - 1)); // finds: nan: NaN
    pair = sqrt((float2)(data[0], 1)) + pair;
    out[5] = fmin(INFINITY, pair.x) + (-INFINITY);
    double wide = big * 1e10;
    out[6] = wide; // finds: nan: infinity
    out[7] = dot((float2)(big), (float2)(big, 0)); // finds: nan: infinity
}
