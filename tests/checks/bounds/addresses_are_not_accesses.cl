// run: -g 6 -a 'a=iota[4]' -a n=4 -a 'out=zeros[6]'
// result: out = [16, 18, 20, 22, 16, 16]
typedef struct { int size; int data[1]; } flexible;
typedef float4 loose4 __attribute__((aligned(4)));
typedef struct __attribute__((packed)) { char tag; int value; } packed;

__kernel void addresses(__global int* a, int n, __global int* out)
{
    int i = get_global_id(0);
    __global int* end = &a[n];
    __global int* one_based = a - 1;
    int sum = sizeof a[n + 100] + (end - a) + end[-1] + one_based[1];
    if (i < n && a[i])
        sum += a[i];
    sum += i < n ? a[i] : 0;
    sum += ((__global flexible*)a)->data[2];
    sum += ((__global packed*)a)->value * 0 + (int)(*(__global loose4*)(out + 1)).x * 0;

    int grid[2][2] = {{0, 0}, {0, 2}};
    int* flat = &grid[0][0];
    for (__global int* p = a; p != end; p++)
        sum += *p * 0;
    prefetch(end, 100);
    out[i] = sum + flat[3];
}
