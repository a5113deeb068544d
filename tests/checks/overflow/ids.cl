// NVIDIA takes an offset for an int.
// device: cpu
// run: -g 1 --offset 3000000000 -a 'out=zeros[1]' --check overflow
__kernel void ids(__global long* out)
{
    int id = get_global_id(0); // finds: overflow: is 3000000000, which does not fit the int that takes it
    uint unsigned_id = get_global_id(0);
    size_t whole = get_global_id(0);
    int twice = 2 * whole; // finds: overflow: is 6000000000
    out[0] = (long)id + unsigned_id + twice;
}
