// run: -g 1 -a out=zeros[2]
typedef struct { float4 first; float aligned[4]; float mass; float shifted[4]; } Body;

float4 load(private const float* p)
{
    return *(private const float4*)p; // finds: out-of-bounds: b.shifted does not start at one
}

kernel void k(global float4* out)
{
    Body b = {0};
    out[0] = load(b.aligned);
    out[1] = load(b.shifted);
}
