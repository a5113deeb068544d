// Ids: how a work-item knows where it is.
//
// Each kernel writes out one of a work-item's numbers. In each dimension,
//
//     global id = group id * local size + local id + offset
//
// Choose a kernel in the toolbar, change the work size, and look at `out` under Buffers.

// The work-item's place in `out`: ids start at the offset, and buffers at 0.
size_t place(void)
{
    size_t x = get_global_id(0) - get_global_offset(0);
    size_t y = get_global_id(1) - get_global_offset(1);
    size_t z = get_global_id(2) - get_global_offset(2);
    return (z * get_global_size(1) + y) * get_global_size(0) + x;
}

#define IN_EACH_DIMENSION(query) (uint3)(query(0), query(1), query(2))

__kernel void global_ids(__global uint3* out)
{
    out[place()] = IN_EACH_DIMENSION(get_global_id);
}

__kernel void local_ids(__global uint3* out)
{
    out[place()] = IN_EACH_DIMENSION(get_local_id);
}

__kernel void group_ids(__global uint3* out)
{
    out[place()] = IN_EACH_DIMENSION(get_group_id);
}

__kernel void local_sizes(__global uint3* out)
{
    out[place()] = IN_EACH_DIMENSION(get_local_size);
}

__kernel void offsets(__global uint3* out)
{
    out[place()] = IN_EACH_DIMENSION(get_global_offset);
}
