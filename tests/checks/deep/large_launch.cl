// run: --check deep -g 131072 -l 64
// device: cpu
__kernel void large(__global int* out) // unchecked: 2046 of 2048 work-groups
{
    int value;
    if (get_group_id(0) < 2047)
        value = 1;
    out[get_global_id(0)] = value; // finds: uninitialized: is stored
}
