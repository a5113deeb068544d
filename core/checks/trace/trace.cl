// Writes a trace. trace_table.h has its layout, and trace_pass.cpp defines the __CLYDE_ constants
// above this text.

// A step that repeats goes on where its last launch ended.
__CLYDE_INLINE void __clyde_begin_trace(__private __clyde_looks* look)
{
    look->is_traced = __clyde_item_number() == look->asked[Ask_Which];
    if (look->is_traced) {
        look->used = max((uint)look->results[Head_Length], __CLYDE_EVENTS_START);
        look->steps = look->results[Head_Steps];
        look->earlier = look->steps << 16;
        look->last_step = look->asked[Ask_When] + __CLYDE_MOST_STEPS;
    }
}

__CLYDE_INLINE void __clyde_end_trace(__private __clyde_looks* look)
{
    if (look->is_traced) {
        look->results[Head_Length] = look->used;
        look->results[Head_Steps] = look->steps;
    }
}

__CLYDE_INLINE void __clyde_begin_watched_trace(__private __clyde_looks* look)
{
    ulong rest = look->asked[Ask_Which];
    look->ignores_stop = 1;
    for (uint axis = 0; axis < 3; rest /= get_global_size(axis++))
        look->ignores_stop &= rest % get_global_size(axis) / __CLYDE_FULL_SIZE(axis) == get_group_id(axis);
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
    if (look->used + 1 + words > __CLYDE_EVENTS_START + __CLYDE_EVENT_WORDS)
        look->last_step = 0;
    if (look->steps > look->last_step) {
        own[Slot_FirstLater] = own[Slot_FirstLater] != 0 ? own[Slot_FirstLater] : look->steps;
        return look->results + __CLYDE_EVENTS_START + __CLYDE_EVENT_WORDS;
    }
    if (look->steps <= look->asked[Ask_When]) {
        own[Slot_Order] = ++look->earlier;
        return own + Slot_Size;
    }
    __global ulong* event = look->results + look->used;
    look->used += 1 + words;
    event[0] = point;
    return event + 1;
}

__CLYDE_INLINE void __clyde_share(__private __clyde_looks* look, uint index, __local const volatile void* object,
                                  uint size, uint point)
{
    look->shared_count = index + 1;
    look->shared[index] = (__local const volatile uchar*)object;
    look->shared_size[index] = size;
    look->shared_point[index] = point;
}

__CLYDE_INLINE void __clyde_copy_shared(__private __clyde_looks* look)
{
    if (!look->is_traced || look->steps <= look->asked[Ask_When])
        return;
    for (uint index = 0; index < look->shared_count; index++) {
        uint size = look->shared_size[index], words = (size + 7) / 8;
        if (look->used + 1 + words > __CLYDE_EVENTS_START + __CLYDE_EVENT_WORDS)
            look->last_step = 0;
        if (look->steps > look->last_step)
            return;
        __global ulong* event = look->results + look->used;
        look->used += 1 + words;
        event[0] = look->shared_point[index];
        for (uint i = 0; i < size; i++)
            ((__global uchar*)(event + 1))[i] = look->shared[index][i];
    }
}

__CLYDE_INLINE void __clyde_copy_bytes(__global ulong* to, __private const volatile void* from, uint size)
{
    for (uint i = 0; i < size; i++)
        ((__global uchar*)to)[i] = ((__private const volatile uchar*)from)[i];
}
