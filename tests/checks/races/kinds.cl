// run: --check races -g 8 -l 4 -a 'a=zeros[8]' -a 'v=zeros[4]' -a 'in=zeros[9]' -a shifted=in
typedef struct { __global int* p; } holder;

__kernel void kinds(__global int* a, __global float4* v, __global const int* in, __global int* shifted)
{
    int i = get_global_id(0);
    if (i == 0)
        a[0] = 0; // finds: data-race: Make both atomic
    atomic_inc(a); // note: atomic update
    a[1] = 7; // finds: data-race: the same value
    a[2] = i / 4; // finds: data-race: an element of its own
    holder h = {a + 3};
    (*h.p)++; // finds: data-race: atomic_add
    if (i == 1)
        v[0].xz = 1; // finds: data-race: write by work-item 1 of group 0, and read on line 17
    if (i == 2)
        v[1].x = v[0].hi.x + v[0].y;
    if (i < 2)
        vstore2((float2)i, 0, (__global float*)(v + 2) + i); // finds: data-race: v[2]
    shifted[i + 1] = in[i]; // finds: data-race: read on line 20
}
