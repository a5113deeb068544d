// PoCL would give the first work-item's branch an exit of its own, and crash.
// run: --check all -g 24 -l 8 -a in=iota[24] -a n=2 -a sums=zeros[3] -a means=zeros[3]
// result: sums = [28, 92, 0]
float sum_of(global const float* in, volatile local float* parts)
{
    int l = get_local_id(0), active = get_local_size(0);
    parts[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    while (active > 1) {
        active /= 2;
        if (l < active)
            parts[l] += parts[l + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return parts[0];
}

kernel void k(global const float* in, int n, global float* sums, global float* means)
{
    local float parts[8];
    int group = get_group_id(0);
    if (group < n) {
        float sum = sum_of(in, parts);
        if (get_local_id(0) == 0) {
            sums[group] = sum;
            if (sum > 30)
                means[group] = sum / 8;
            else
                means[group] = 0;
        }
    }
}
