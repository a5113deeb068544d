// run: -g 2 -l 2 -a 'f=iota[8]' -a 'h=iota[8]' -a 'counts=zeros[2]' -a n=2 -a 'out=zeros[2]'
// result: out = [0.5, 0.5]
__kernel void builtins(__global float* f, __global half* h, __global int* counts, int n,
                       __global float* out)
{
    float sum = vload4(1, f).x + vload3(1, f + 2).x + vload_half(7, h) + vloada_half4(1, h).x;
    sum += vload4(n, f).x; // finds: out-of-bounds: read of f[8..11], but f has 8 elements
    sum += vload3(n, f).x; // finds: out-of-bounds: read of f[6..8]
    vstore2((float2)(1), 3, f + 1); // finds: out-of-bounds: write of f[7..8]
    sum += vload_half(8, h); // finds: out-of-bounds: read of h[8], but h has 8 elements
    vstore_half4_rte((float4)(1), n, h); // finds: out-of-bounds: write of h[8..11]
    sum += vloada_half3(n, h).x; // finds: out-of-bounds: read of h[8..10]
    sum += vloada_half4(0, h + 1).x; // finds: out-of-bounds: misaligned
    atomic_inc(counts + 1);
    atomic_add(&counts[n], 1); // finds: out-of-bounds: update of counts[2]
    atomic_cmpxchg(counts - 1, 0, 1); // finds: out-of-bounds: update of counts[-1]
    float whole[1];
    sum += sincos(1.0f, whole + n); // finds: out-of-bounds: write of whole[2]
    out[get_global_id(0)] = fract(2.5f, f + 8); // finds: out-of-bounds: write of f[8]

    __local float tile[4];
    event_t done = async_work_group_copy(tile, f + 4, 4, 0);
    done = async_work_group_copy(tile, f, n * 3, done); // finds: out-of-bounds: write of tile[0..5]
    done = async_work_group_strided_copy(tile, f + 1, 4, 2, done);
    done = async_work_group_strided_copy(tile, f + n, 4, 2, done); // finds: out-of-bounds: read of f[2..8]
    done = async_work_group_copy(tile, f + 100, n - 2, done);
    wait_group_events(1, &done);
}
