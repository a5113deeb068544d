// run: --check all -g 16 -l 4 -a 'v=zeros[4]' -a 'pairs=zeros[8]' -a 'bytes=zeros[4]' -a 'n=zeros[2]'
// result: n = [16, 15]
typedef struct { char tag; int value; float3 way; } pair;

__kernel void apart(__global float4* v, __global pair* pairs, __global uint* bytes, __global int* n,
                    __global int* out)
{
    __local pair shared;
    __local float3 three;
    __local int tile[4], count;
    int i = get_global_id(0), l = get_local_id(0);
    switch (l) {
    case 0: v[i / 4].x = 1; shared.tag = 1; three.x = 1; count = 0; break;
    case 1: v[i / 4].y = 2; shared.value = 2; three.yz = 2; break;
    case 2: v[i / 4].hi.x = 3; break;
    default: v[i / 4].s3 += 4;
    }
    if (i % 2)
        pairs[i / 2].tag = 1;
    else
        pairs[i / 2].value = i;
    ((__global uchar*)bytes)[i] = i;
    tile[l] = i;
    atomic_inc(n);
    atomic_max(n + 1, i);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    atomic_inc(&count);
    pair copy = shared;
    float3 way = three;
    out[i] = tile[0] + tile[3 - l] + copy.value + way.z + v[i / 4].x;
}
