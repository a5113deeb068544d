// The device's side of the extra runs that look inside a kernel. core/model/trace_table.h has the
// layout of a trace, and core/frontend/look_pass.cpp defines the __CLYDE_ constants above this text.

typedef struct {
    __global ulong* results;
    // See `ipc::Asked`.
    ulong asked[6];
    int is_traced;
    // Another group's endless loop must not cut short the loops of the traced group.
    int ignores_stop;
    // Words of the results, steps of the trace, and events before its recorded part, so far.
    uint used;
    ulong steps;
    ulong earlier;
    ulong last_step;
    // In global and in local memory: where the watched element starts and ends, and the barriers
    // so far.
    ulong watched[2];
    ulong watched_end[2];
    ulong barriers[2];
    // A check has made a value up since the probed expression began.
    int has_failed;
} __clyde_looks;

__CLYDE_INLINE ulong __clyde_item_number(void)
{
    return ((ulong)(get_global_id(2) - get_global_offset(2)) * get_global_size(1) +
            (get_global_id(1) - get_global_offset(1))) * get_global_size(0) +
           (get_global_id(0) - get_global_offset(0));
}

// A step that repeats goes on where its last launch ended.
__CLYDE_INLINE void __clyde_begin_trace(__private __clyde_looks* look)
{
    look->is_traced = __clyde_item_number() == look->asked[0];
    if (look->is_traced) {
        look->used = max((uint)look->results[0], __CLYDE_FIRST_EVENT);
        look->steps = look->results[1];
        look->earlier = look->steps << 16;
        look->last_step = look->asked[1] + __CLYDE_MOST_STEPS;
    }
}

__CLYDE_INLINE void __clyde_end_trace(__private __clyde_looks* look)
{
    if (look->is_traced) {
        look->results[0] = look->used;
        look->results[1] = look->steps;
    }
}

__CLYDE_INLINE void __clyde_begin_watched_trace(__private __clyde_looks* look)
{
    ulong rest = look->asked[0];
    look->ignores_stop = 1;
    for (uint axis = 0; axis < 3; rest /= get_global_size(axis++))
        look->ignores_stop &= rest % get_global_size(axis) / get_local_size(axis) == get_group_id(axis);
    look->ignores_stop &= rest == 0;
}

// What comes after an endless loop is no part of the work-item's path.
__CLYDE_INLINE int __clyde_end_at_hang(__private __clyde_looks* look)
{
    __clyde_end_trace(look);
    return look->is_traced = look->ignores_stop = 0;
}

// Returns where the event's words go. Outside the recorded part, that is its point's slot.
__CLYDE_INLINE __global ulong* __clyde_event(__private __clyde_looks* look, uint point, uint slot,
                                             uint words, uint is_step)
{
    look->steps += is_step;
    __global ulong* own = look->results + slot;
    if (look->used + 1 + words > __CLYDE_FIRST_EVENT + __CLYDE_EVENT_WORDS)
        look->last_step = 0;
    if (look->steps > look->last_step) {
        own[0] = own[0] != 0 ? own[0] : look->steps;
        return look->results + __CLYDE_FIRST_EVENT + __CLYDE_EVENT_WORDS;
    }
    if (look->steps <= look->asked[1]) {
        own[1] = ++look->earlier;
        return own + 2;
    }
    __global ulong* event = look->results + look->used;
    look->used += 1 + words;
    event[0] = point;
    return event + 1;
}

__CLYDE_INLINE void __clyde_copy_bytes(__global ulong* to, __private const volatile void* from, uint size)
{
    for (uint i = 0; i < size; i++)
        ((__global uchar*)to)[i] = ((__private const volatile uchar*)from)[i];
}

// Counts a visit, and returns where the value goes if this visit is the one.
__CLYDE_INLINE __global ulong* __clyde_probe(__private __clyde_looks* look, uint lanes)
{
    if (!look->asked[1])
        return 0;
    __global ulong* own = look->results + __clyde_item_number() * (1 + lanes);
    own[0] += 2;
    if (look->asked[0] != 0 && own[0] / 2 != look->asked[0])
        return 0;
    own[0] = own[0] / 2 * 2 + look->has_failed;
    return own + 1;
}

__CLYDE_INLINE int __clyde_mark_failure(__private __clyde_looks* look)
{
    ulong item = __clyde_item_number();
    return look->asked[1] ? atomic_or((__global uint*)look->results + item / 32, 1u << item % 32) : 0;
}

__CLYDE_INLINE void __clyde_offer(__private __clyde_looks* look, int is_local, ulong name, ulong address)
{
    if (name == look->asked[2]) {
        look->watched[is_local] = address + look->asked[3];
        look->watched_end[is_local] = address + look->asked[3] + look->asked[4];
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
    if (count == 0 || address >= end || (look->asked[5] != 0 && look->asked[5] != look->barriers[is_local] + 1))
        return false;
    return address + min((end - 1 - address) / max(stride, (ulong)1), count - 1) * stride + size >
           look->watched[is_local];
}

__CLYDE_INLINE bool __clyde_hits_pixel(__private __clyde_looks* look, ulong name, ulong pixel)
{
    return name == look->asked[2] && pixel == look->asked[3];
}
