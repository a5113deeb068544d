// run: -g 10 -l 4 -a out=zeros[10] --options=-cl-std=CL2.0
// needs: intel
kernel void k(global int* out)
{
    int sizes[2] = {1, 2};
    out[get_global_id(0)] = sizes[get_local_size(0) - 3]; // finds: out-of-bounds: sizes has 2 elements
}
