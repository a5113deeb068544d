// The state that all looks share, and the watch on one element.

typedef struct {
    __global ulong* results;
    // See asked.h.
    ulong asked[Ask_Size];
    int is_traced;
    // Another group's endless loop must not cut short the loops of the traced group.
    int ignores_stop;
    // Words of the results, steps of the trace, and events before its recorded part, so far.
    uint used;
    ulong steps;
    ulong earlier;
    ulong last_step;
    // Events that end by this word are surely in the recorded part.
    uint safe_end;
    // In global and in local memory: where the watched element starts and ends, and the barriers
    // so far.
    ulong watched[2];
    ulong watched_end[2];
    ulong barriers[2];
    // A check has made a value up since the probed expression began.
    int has_failed;
    // The local memory that a trace copies; see trace_log::mostShared.
    uint shared_count;
    __local const volatile uchar* shared[8];
    uint shared_size[8];
    uint shared_point[8];
} __clyde_looks;

__CLYDE_INLINE void __clyde_offer(__private __clyde_looks* look, int is_local, ulong name, ulong address)
{
    if (name == look->asked[Ask_Name]) {
        look->watched[is_local] = address + look->asked[Ask_Start];
        look->watched_end[is_local] = address + look->asked[Ask_Start] + look->asked[Ask_Bytes];
    }
}

__CLYDE_INLINE void __clyde_count_barrier(__private __clyde_looks* look, uint fences)
{
    look->barriers[0] += fences & CLK_GLOBAL_MEM_FENCE ? 1 : 0;
    look->barriers[1] += fences & CLK_LOCAL_MEM_FENCE ? 1 : 0;
}

// Whether any of `count` elements of `size` bytes, `stride` apart, overlaps the watched one.
__CLYDE_INLINE bool __clyde_hits(__private __clyde_looks* look, int is_local, ulong address,
                                 ulong size, ulong count, ulong stride)
{
    ulong end = look->watched_end[is_local];
    if (count == 0 || address >= end || (look->asked[Ask_Interval] != 0 && look->asked[Ask_Interval] != look->barriers[is_local] + 1))
        return false;
    return address + min((end - 1 - address) / max(stride, (ulong)1), count - 1) * stride + size >
           look->watched[is_local];
}

__CLYDE_INLINE bool __clyde_hits_pixel(__private __clyde_looks* look, ulong name, ulong pixel)
{
    return name == look->asked[Ask_Name] && pixel == look->asked[Ask_Start];
}
