// run: --check races -g 8,4 -l 4,2 -a w=7 -a 'a=zeros[64]' -a 'b=zeros[80]' -a 'c=zeros[64]' -a 'd=zeros[64]' -a 'e=zeros[64]'
// Each of these looks like an index that belongs to one work-item, and only the last is.
__kernel void near_misses(__global int* a, __global int* b, __global int* c, __global int* d,
                          __global int* e, int w)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * 8 + x;
    a[y * w + x] = i; // finds: data-race: a[7]
    for (int k = 0; k < 3; k++)
        b[2 * i + k] = i; // finds: data-race: b[8]
    c[x] = i; // finds: data-race: c[0]
    d[(uchar)(i * 16) / 16] = i; // finds: data-race: d[0]
    if (x < w)
        e[y * w + x] = i;
}
