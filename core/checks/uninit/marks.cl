// Memory that may be unset has a mark for each granule: 0 if it is set, and else the number of the
// variable or buffer that was declared without a value. Marks are copied wherever the bytes are.
// Offsets and sizes here are those of the bytes.

#define __CLYDE_MARKS(size) (((size) + __CLYDE_GRANULE - 1) / __CLYDE_GRANULE)
#define __CLYDE_OWN_MARKS(marks, at) ((__private uchar*)(marks) + (at) / __CLYDE_GRANULE)

#define __CLYDE_MARK_FUNCTIONS(name, space)                                                        \
    __CLYDE_INLINE void __clyde_take_##name(space uchar* marks, ulong at, uint size,               \
                                            __private uchar* to)                                   \
    {                                                                                              \
        for (uint i = 0; i < __CLYDE_MARKS(size); i++)                                             \
            to[i] = marks[at / __CLYDE_GRANULE + i];                                               \
    }                                                                                              \
    __CLYDE_INLINE void __clyde_put_##name(space uchar* marks, ulong at, uint size,                \
                                           __private uchar* from)                                  \
    {                                                                                              \
        for (uint i = 0; i < __CLYDE_MARKS(size); i++)                                             \
            marks[at / __CLYDE_GRANULE + i] = from[i];                                             \
    }                                                                                              \
    __CLYDE_INLINE void __clyde_fill_##name(space uchar* marks, ulong at, uint size, uchar mark)   \
    {                                                                                              \
        for (uint i = 0; i < __CLYDE_MARKS(size); i++)                                             \
            marks[at / __CLYDE_GRANULE + i] = mark;                                                \
    }

__CLYDE_MARK_FUNCTIONS(private, __private)
__CLYDE_MARK_FUNCTIONS(local, __CLYDE_LOCAL_MARKS)
__CLYDE_MARK_FUNCTIONS(global, __global)

__CLYDE_INLINE bool __clyde_within(ulong at, ulong size, ulong limit)
{
    return at < limit && size <= limit - at;
}

__CLYDE_INLINE uchar __clyde_highest_mark(__private uchar* marks, uint size)
{
    uchar mark = 0;
    for (uint i = 0; i < __CLYDE_MARKS(size); i++)
        mark = marks[i] > mark ? marks[i] : mark;
    return mark;
}

__CLYDE_INLINE uchar __clyde_lowest_mark(__private uchar* marks, uint size)
{
    uchar mark = 255;
    for (uint i = 0; i < __CLYDE_MARKS(size); i++)
        mark = marks[i] < mark ? marks[i] : mark;
    return mark;
}

// A bit for each of the `wanted` lanes that is not wholly set.
__CLYDE_INLINE uint __clyde_unset_lanes(__private uchar* marks, uint lanes, uint lane_size, uint wanted)
{
    uint unset = 0;
    for (uint lane = 0; lane < lanes; lane++)
        unset |= (__clyde_highest_mark(__CLYDE_OWN_MARKS(marks, lane * lane_size), lane_size) != 0) << lane;
    return unset & wanted;
}

// Once reported, a private value becomes 0: else the compiler may do as it likes with the rest.
__CLYDE_INLINE void __clyde_heal_private(__private uchar* marks, ulong at, uint size, __private uchar* bytes)
{
    for (uint i = 0; i < size; i++)
        bytes[i] = marks[(at + i) / __CLYDE_GRANULE] ? 0 : bytes[i];
    __clyde_fill_private(marks, at, size, 0);
}

// All work-items take all turns: PoCL miscompiles a loop that only the first one enters.
__CLYDE_INLINE void __clyde_unset_local(__CLYDE_LOCAL_MARKS uchar* marks, uint words, uchar mark)
{
    for (uint first = 0; first < words; first += __clyde_group_size())
        ((__CLYDE_LOCAL_MARKS uint*)marks)[min(first + __clyde_item(), words - 1)] = mark * 0x01010101u;
}

// An asynchronous copy, between marks that end at their `limit`. The group shares the elements out.
// Returns the mark of an element that is wholly unset, if there is one.
__CLYDE_INLINE uchar __clyde_copy_marks(__CLYDE_LOCAL_MARKS uchar* near, ulong near_at, ulong near_limit,
                                        __global uchar* far, ulong far_at, ulong far_limit,
                                        ulong far_stride, ulong count, uint size, bool goes_in)
{
    uchar highest = 0;
    for (ulong i = __clyde_item(); i < count; i += __clyde_group_size()) {
        ulong n = near_at + i * size, f = far_at + i * far_stride * size;
        bool has_near = __clyde_within(n, size, near_limit), has_far = __clyde_within(f, size, far_limit);
        uchar lowest = 255;
        for (uint at = 0; at < size; at += __CLYDE_GRANULE) {
            uchar mark = goes_in ? (has_far ? far[(f + at) / __CLYDE_GRANULE] : 0)
                                 : (has_near ? near[(n + at) / __CLYDE_GRANULE] : 0);
            if (goes_in && has_near)
                near[(n + at) / __CLYDE_GRANULE] = mark;
            if (!goes_in && has_far)
                far[(f + at) / __CLYDE_GRANULE] = mark;
            lowest = min(lowest, mark);
        }
        highest = max(highest, lowest);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return highest;
}

// The pixel that has most weight in a read with this sampler, along one axis.
__CLYDE_INLINE int __clyde_nearest_pixel(float at, int size, bool is_normalized, bool clamps)
{
    int pixel = convert_int_sat_rtn(is_normalized ? at * size : at);
    return clamps ? clamp(pixel, 0, size - 1) : pixel;
}
