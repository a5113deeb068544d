// run: -g 1 -a one=1 -a 'out=zeros[4]' --check nan
__kernel void stored_as_half(float one, __global half* out)
{
    vstore_half(65519 * one, 0, out);
    vstore_half(65520 * one, 0, out); // finds: nan: gives infinity from finite operands
    vstore_half2((float2)(one, -7e4f), 1, out); // finds: nan: gives infinity
    vstore_half_rtz(7e4f * one, 0, out);
    vstore_half_rtp(-7e4f * one, 0, out);
    vstore_half_rtp(65505 * one, 0, out); // finds: nan: gives infinity
    vstorea_half3_rtn((float3)(-65505 * one), 0, out); // finds: nan: gives infinity
    vstore_half(INFINITY, 0, out);
}
