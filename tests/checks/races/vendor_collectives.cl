// run: --check all -g 32 -l 32 -a in=iota[64] -a out=zeros[32] --options=-cl-std=CL3.0
// needs: intel
kernel void k(global uint* in, global uint* out)
{
    uint own = intel_sub_group_block_read(in); // unchecked: what `intel_sub_group_block_read` does
    uint sum = intel_sub_group_shuffle(own, 0) + sub_group_shuffle_xor(own, 1);
    out[get_global_id(0) + 1] = sum; // finds: out-of-bounds: out[32]
}
