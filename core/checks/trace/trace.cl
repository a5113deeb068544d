// Writes a trace. trace_table.h has its layout, and trace_pass.cpp defines the __CLYDE_ constants
// above this text.

// Opens a block that the compiler makes two copies of. The second records nothing, and so is optimised
// as the user's own code is.
#define __CLYDE_TRACED_OR_NOT(takes_first, is_traced_there)                                        \
    const int __clyde_was_traced = __clyde_look->is_traced, __clyde_takes_first = takes_first;     \
    _Pragma("unroll") for (int __clyde_copy = 0; __clyde_copy < 2; __clyde_copy++)                 \
        if (__clyde_copy != __clyde_takes_first) {                                                 \
            __clyde_look->is_traced = __clyde_copy == 0 && is_traced_there;

// Too large in all groups but its own.
__CLYDE_INLINE ulong __clyde_traced_local_id(__private __clyde_looks* look, uint axis)
{
    return look->asked[Ask_X + axis] - get_group_id(axis) * __CLYDE_FULL_SIZE(axis);
}

// A short kernel on a GPU has time for only a few more instructions. PoCL miscompiles this branch
// where a barrier follows it.
__CLYDE_INLINE bool __clyde_is_far_from_trace(__private __clyde_looks* look)
{
    return __CLYDE_MAY_BRANCH_EARLY &&
           !__CLYDE_UNLIKELY((uint)__clyde_traced_local_id(look, 0) < (uint)__CLYDE_FULL_SIZE(0));
}

__CLYDE_INLINE int __clyde_is_traced_group(__private __clyde_looks* look)
{
    if (__clyde_is_far_from_trace(look))
        return 0;
    int is_it = look->asked[Ask_Which] != ULONG_MAX;
    for (uint axis = 0; axis < 3; axis++)
        is_it &= __clyde_traced_local_id(look, axis) < __CLYDE_FULL_SIZE(axis);
    return is_it;
}

// A step that repeats goes on where its last launch ended.
__CLYDE_INLINE void __clyde_begin_trace(__private __clyde_looks* look)
{
    if (__clyde_is_far_from_trace(look))
        return;
    look->is_traced = __clyde_is_traced_group(look);
    for (uint axis = 0; axis < 3; axis++)
        look->is_traced &= __clyde_traced_local_id(look, axis) == get_local_id(axis);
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
    look->ignores_stop = __clyde_is_traced_group(look);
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
    if (__CLYDE_UNLIKELY(look->used + 1 + words > look->safe_end)) {
        __global ulong* own = look->results + slot;
        if (look->used + 1 + words > __CLYDE_EVENTS_START + __CLYDE_EVENT_WORDS)
            look->last_step = look->safe_end = 0;
        if (look->steps > look->last_step) {
            if (own[Slot_FirstLater] == 0)
                own[Slot_FirstLater] = look->steps;
            look->safe_end = 0;
            return look->results + __CLYDE_EVENTS_START + __CLYDE_EVENT_WORDS;
        }
        if (look->steps <= look->asked[Ask_When]) {
            own[Slot_Order] = ++look->earlier;
            return own + Slot_Size;
        }
        // A step takes two words.
        look->safe_end = min(look->used + 2 * (uint)(look->last_step - look->steps),
                             __CLYDE_EVENTS_START + __CLYDE_EVENT_WORDS);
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
            look->last_step = look->safe_end = 0;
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
