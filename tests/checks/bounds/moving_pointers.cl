// Bounds follow a pointer wherever it goes, so running into a neighbour is caught.
// run: -g 1 -a 'a=iota[4]' -a 'b=iota[8]' -a k=5 -a nothing=null -a 'out=zeros[1]'
typedef struct { __global int* data; int size; } view;
typedef struct { int first[2]; int second[2]; } halves;

__global int* longer(__global int* x, __global int* y, int wants_y) { return wants_y ? y : x; }

int last_of(view v)
{
    return v.data[v.size]; // finds: out-of-bounds: read of a[4], but a has 4 elements
}

int fetch(int* p, int i)
{
    return p[i]; // finds: out-of-bounds: read of h.first[2], but h.first has 2 elements
}

int relay(__private int* p, int i) { return fetch(p, i); } // note: `fetch` is called here, from `relay`

void advance(__global int** p) { *p += 2; }

__kernel void moving(__global int* a, __global int* b, int k, __global int* nothing, __global int* out)
{
    int sum = (k > 0 ? b : a)[k];
    sum += (k > 0 ? a : b)[k]; // finds: out-of-bounds: read of a[5], but a has 4 elements
    sum += longer(a, b, 1)[k];
    sum += longer(a, b, 0)[k]; // finds: out-of-bounds: read of a[5]
    sum += a[b - a]; // finds: out-of-bounds: but a has 4 elements

    __global int *from = b, *to = a;
    for (int turn = 0; turn < 2; turn++) {
        sum += from[k]; // finds: out-of-bounds: read of a[5]
        __global int* kept = from;
        from = to;
        to = kept;
    }
    sum += ((__global long*)a)[2]; // finds: out-of-bounds: read of a[4..5], but a has 4 elements
    sum += ((__global char*)a)[15];
    sum += (*(__global int4*)(b + 1)).x; // finds: out-of-bounds: misaligned read
    sum += nothing[0]; // finds: out-of-bounds: nothing is a null pointer
    __global int* none = 0;
    sum += *none; // finds: out-of-bounds: through a null pointer

    view small = {a, 4}, large = {b, 4}, before = {b - 1, 1};
    sum += last_of(large) + last_of(before);
    sum += last_of(small); // note: `last_of` is called here, from `moving`
    __global int* both[2] = {a, b};
    sum += both[1][k];
    sum += both[0][k]; // finds: out-of-bounds: read of a[5]
    __global int* cursor = a;
    advance(&cursor);
    sum += cursor[1];
    sum += cursor[2]; // finds: out-of-bounds: read of a[4]
    __global int* made = (__global int*)((ulong)a + 8);
    sum += made[1];
    sum += made[2]; // finds: out-of-bounds: read of a[4]

    __local int left[4], right[4];
    right[0] = 0;
    __local int* edge = left + 4;
    edge[-1] = 0;
    *edge = 1; // finds: out-of-bounds: write of left[4], but left has 4 elements
    halves h = {{1, 2}, {3, 4}};
    sum += relay(h.second, 1);
    int* inner = h.second;
    int** twice = &inner;
    sum += (*twice)[1];
    out[0] = sum + relay(h.first, 2); // note: `relay` is called here, from `moving`
}
