// run: -g 1 -a 'a=iota[4]' -a 'p=zeros[2]' -a 'c=iota[3]' -a 'l=local[2]' -a n=4 -a 'out=zeros[4]'
// result: out = [0, 0, 5, 5]
// result: a = [0, 1, 2, 3]
typedef struct { int f; float4 v; int list[3]; int after; } record;
__constant int table[3] = {1, 2, 3};
#define AT(i) a[i] // note: from the macro `AT`

__kernel void forms(__global int* a, __global record* p, __constant int* c, __local int* l, int n,
                    __global int* out)
{
    out[0] = a[n]; // finds: out-of-bounds: read of a[4], but a has 4 elements
    // values: {"index": 4}
    *(a - 1) = 1; // finds: out-of-bounds: write of a[-1], but a has 4 elements
    a[n] += 2; // finds: out-of-bounds: update of a[4]
    a[n + 1]++; // finds: out-of-bounds: update of a[5]
    --n[a]; // finds: out-of-bounds: update of a[4]
    AT(9) = 1; // finds: out-of-bounds: write of a[9]
    (p + 2)->f = 1; // finds: out-of-bounds: write of p[2], but p has 2 elements
    p[n].v.x = 1; // finds: out-of-bounds: write of p[4]
    float4 repeated = p[n].v.xxyy; // finds: out-of-bounds: read of p[4]
    p[0].list[n - 1] = 1; // finds: out-of-bounds: write of p[0].list[3], but p[0].list has 3 elements
    p[1] = p[n]; // finds: out-of-bounds: read of p[4]
    out[1] = c[3] + repeated.x; // finds: out-of-bounds: read of c[3], but c has 3 elements
    out[1] += table[n]; // finds: out-of-bounds: read of table[4], but table has 3 elements
    l[2] = 1; // finds: out-of-bounds: write of l[2], but l has 2 elements

    __local int tile[2][3];
    tile[0][n - 1] = 1; // finds: out-of-bounds: write of tile[0][3], but tile[0] has 3 elements
    tile[n - 2][0] = 1; // finds: out-of-bounds: write of tile[2], but tile has 2 elements
    int own[4] = {0};
    own[n] = 1; // finds: out-of-bounds: write of own[4], but own has 4 elements
    int single = 0;
    (&single)[n - 3] = 1; // finds: out-of-bounds: write of single[1], but single has 1 element

    // A dropped write still has its value and its side effects.
    out[2] = a[n++] = 5; // finds: out-of-bounds: write of a[4]
    out[3] = n;
}
