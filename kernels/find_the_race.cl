// Find the race: it works on one device, and fails on the next.
//
// This launch has the race check on. Each group should reverse its values.

__kernel void reverse(__global int* values)
{
    __local int kept[64];
    int l = get_local_id(0);
    kept[l] = values[get_global_id(0)];
    values[get_global_id(0)] = kept[63 - l];
}
