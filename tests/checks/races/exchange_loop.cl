// run: --check all -g 16 -l 8 -a sums=zeros[2] -a out=zeros[16]
void add(volatile global float* sum, float value)
{
    union { uint bits; float number; } seen, expected, next;
    seen.number = *sum;
    do {
        expected.number = seen.number;
        next.number = expected.number + value;
        seen.bits = atomic_cmpxchg((volatile global uint*)sum, expected.bits, next.bits); // finds: data-race: read on line 18
    } while (seen.bits != expected.bits);
}

kernel void k(global float* sums, global float* out)
{
    add(sums, 1);
    add(sums + 1, 2);
    int i = get_global_id(0);
    out[i] = sums[1];
}
