// run: -g 4 -l 4 -a 'in=[0, 1, 2, 3]' -a 'out=zeros[32]' --check uninit --options=-w
typedef struct { char tag; int count; float3 at; int spare; } record;
typedef union { float real; uint bits; uchar bytes[4]; } word;

record made(int count)
{
    record r;
    r.tag = 1;
    r.count = count;
    r.at = (float3)(count);
    return r;
}

void swap(int* a, int* b)
{
    int kept = *a;
    *a = *b;
    *b = kept;
}

int sum_of(int* values, int count)
{
    int sum = 0;
    while (count-- > 0)
        sum += values[count];
    return sum;
}

int from_half_set(int given)
{
    int values[4];
    values[0] = given;
    return sum_of(values, 1);
}

int from_all_set(int given)
{
    int values[4] = {given, 1, 2, 3};
    return sum_of(values, 4);
}

int every_case(int given)
{
    switch (given) {
    case 0:
        return 4;
    default:
        return 5;
    }
}

__kernel void clean(__global const int* in, __global int* out)
{
    __local record shared[4];
    __local int halo[6];
    int l = get_local_id(0), given = in[l], unset, set = given;
    out += 8 * l;
    swap(&unset, &set);
    out[0] = unset + 1;

    shared[l] = made(given);
    halo[l + 1] = given;
    barrier(CLK_LOCAL_MEM_FENCE);
    record other = shared[3 - l];
    int left = halo[l];
    out[1] = other.count + other.tag + (int)dot(other.at, other.at) + (l > 0 ? left : 0);

    word w;
    w.real = given;
    out[2] = w.bits / 2 + w.bytes[3];
    float cosine, sine = sincos(0.0f, &cosine);
    int4 lanes;
    lanes.lo = given;
    long widened = lanes.w;
    lanes.s23 = as_int2((float2)(sine, cosine));
    out[3] = (lanes.x + lanes.w) / 2;
    out[4] = from_half_set(given) + from_all_set(given) + every_case(given);

    int late;
    if (given > 1)
        late = 2;
    if (given > 2)
        out[5] = late * 3;
    int row[4];
    vstore2((int2)(given), 1, row);
    out[6] = vload4(0, row).z + 1;
    (void)widened;
}
