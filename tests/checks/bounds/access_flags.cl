// run: -g 2 -a 'in=iota[4] read_only' -a 'out=zeros[4] write_only' -a 'free=zeros[4]'
// run: -a 'picture=zeros[1, 2] as rgba float read_only'
void add_one(__global int* to)
{
    atomic_inc(to); // finds: access: read of out[3], but out is write-only
}

__kernel void flags(__global int* in, __global int* out, __global int* free, __write_only image2d_t picture)
{
    int i = get_global_id(0);
    out[i] = in[i] + free[i];
    out[i] += 1; // finds: access: read of out[0], but out is write-only
    (i == 1 ? in : free)[2] = 7; // finds: access: write of in[2], but in is read-only
    // values: {"index": 2}
    add_one(free + 3);
    add_one(out + 3); // note: `add_one` is called here
    write_imagef(picture, (int2)(i, 0), (float4)(1)); // finds: access: write of picture, but picture is read-only
    in[i] = 0; // clyde: ignore access
}
