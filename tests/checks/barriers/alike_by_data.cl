// No analysis can tell that each group stays together here, but it does, in every kind of statement.
// run: -g 16 -l 8 -a 'counts=[3,3,3,3,3,3,3,3, 2,2,2,2,2,2,2,2]' -a 'out=zeros[16]'
typedef struct { int sum; float half_sum; } totals;

totals total(__local int* shared, int value, totals start)
{
    if (start.sum > 100)
        return start;
    shared[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 8; i++)
        start.sum += shared[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    start.half_sum = start.sum / 2;
    return start;
}

char rotated(__local int* shared, char value)
{
    shared[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = shared[(get_local_id(0) + 1) % 8];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

__kernel void alike(__global const int* counts, __global int* out)
{
    __local int shared[8];
    const int l = get_local_id(0), count = counts[get_global_id(0)];
    int result = 0;
    if (count == 7)
        return;
    const int one = 1, two = one * 2;
#pragma unroll 2
    for (int turn = 0, unused[two] = {count, l}; turn < count; turn++) {
        totals start = {turn == 1 ? 101 : turn, 0}, end = total(shared, l + turn, start);
        if (turn == 2)
            continue;
        result += end.sum + unused[1];
    }
    if (count == 3)
        for (;;) {
            result += rotated(shared, rotated(shared, l));
            if (count)
                break;
        }
    else if (count == 2 && rotated(shared, count) == 2)
        out[get_global_id(0)] = (result++, rotated(shared, l));
    else
        result = 1 / (count - count);
    result += count > 2 ? rotated(shared, 2 * l) : 5;
    switch (count) {
    case 2:
        result += rotated(shared, result);
        break;
    default:
        result++;
    }
    out[get_global_id(0)] = result;
}
