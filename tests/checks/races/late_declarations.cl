// run: --check all -g 32 -l 4 -a out=zeros[8]
// result: out = [9, 19, 29, 39, 49, 59, 69, 79]
kernel void k(global int* out)
{
    int l = get_local_id(0);
    local int parts[4];
    parts[l] = l;
    local int spare[4];
    constant int steps[2] = {2, 1};
#pragma unroll
    for (int turn = 0; turn < 2; turn++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < steps[turn])
            parts[l] += parts[l + steps[turn]];
    }
    spare[l / 2] = l; // finds: data-race: spare[0]
    if (l > 0)
        return;
    out[get_group_id(0)] = parts[0] + 3 + 10 * get_group_id(0);
}
