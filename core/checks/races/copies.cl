// Asynchronous copies under the race check. copy_watch.cpp has the design.

// A driver's events cannot be told apart, and some are all 0. These are numbered.
#define event_t uint

#define __CLYDE_BOTH_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// One end of a copy. Its elements lie `stride` bytes apart, and its rows `step`.
typedef struct {
    ulong start;
    ulong stride;
    ulong step;
} __clyde_end;

// A copy that has not been waited for; or several, which one place made in even steps for one event.
typedef struct {
    __clyde_end local_end;
    __clyde_end global_end;
    ulong count;
    uint size;
    // 0 while the entry is unused.
    uint rows;
    uint place;
    uint event;
    bool goes_in;
} __clyde_flight;

typedef struct {
    __clyde_flight flights[__CLYDE_FLIGHTS];
    // No entry from here on has been used.
    uint used;
    uint events;
    // For each place, a digest of all its calls; and those of the group's first work-item.
    uint calls[__CLYDE_COPY_PLACES];
    __local uint* first_calls;
    // About the last copy: 1 more than the place of one that it races with, and whether it found no entry.
    uint crossed;
    bool is_lost;
} __clyde_copies;

// The work-items share the elements out, as a driver's own copy does.
#define __CLYDE_MOVE(name, to_space, from_space)                                                   \
    void name(to_space uchar* to, ulong to_stride, from_space const uchar* from,                   \
              ulong from_stride, ulong count, uint size)                                           \
    {                                                                                              \
        for (ulong i = __clyde_item(); i < count; i += __clyde_group_size())                       \
            for (uint byte = 0; byte < size; byte++)                                               \
                to[i * to_stride + byte] = from[i * from_stride + byte];                           \
    }
__CLYDE_MOVE(__clyde_move_in, __local, __global)
__CLYDE_MOVE(__clyde_move_out, __global, __local)

bool __clyde_meets(__clyde_flight flight, __clyde_end end, ulong address, uint size)
{
    for (uint row = 0; row < flight.rows; row++) {
        // The last element that starts before the access ends.
        long reach = address + size - 1 - (end.start + row * end.step);
        ulong last = min((ulong)reach / max(end.stride, 1ul), flight.count - 1);
        if (reach >= 0 && reach - last * end.stride < size + flight.size - 1)
            return true;
    }
    return false;
}

uint __clyde_crossed_by(__private __clyde_copies* copies, __clyde_flight own)
{
    for (uint n = 0; n < copies->used; n++) {
        __clyde_flight other = copies->flights[n];
        for (ulong i = __clyde_item(); other.rows > 0 && i < own.count; i += __clyde_group_size())
            if (((own.goes_in || other.goes_in) &&
                 __clyde_meets(other, other.local_end, own.local_end.start + i * own.size, own.size)) ||
                (!(own.goes_in && other.goes_in) &&
                 __clyde_meets(other, other.global_end, own.global_end.start + i * own.global_end.stride, own.size)))
                return other.place + 1;
    }
    return 0;
}

bool __clyde_add_row(__private __clyde_flight* flight, __clyde_flight own)
{
    if (flight->rows == 0 || flight->place != own.place || flight->event != own.event ||
        flight->count != own.count || flight->global_end.stride != own.global_end.stride)
        return false;
    ulong local_span = own.local_end.start - flight->local_end.start;
    ulong global_span = own.global_end.start - flight->global_end.start;
    if (flight->rows == 1) {
        flight->local_end.step = local_span;
        flight->global_end.step = global_span;
    }
    bool is_even = local_span == flight->rows * flight->local_end.step &&
                   global_span == flight->rows * flight->global_end.step;
    flight->rows += is_even;
    return is_even;
}

// Returns the copy's event.
uint __clyde_start_copy(__private __clyde_copies* copies, uint place, bool goes_in, ulong local_start,
                        ulong global_start, ulong global_stride, ulong count, uint size, uint event)
{
    __clyde_flight own = {{local_start, size, 0}, {global_start, global_stride, 0}, count, size, 1,
                          place, event != 0 ? event : ++copies->events, goes_in};
    ulong digest = (((local_start * 31 + global_start) * 0x9E3779B97F4A7C15ul + global_stride) *
                    0x9E3779B97F4A7C15ul + count + 1) * 0x9E3779B97F4A7C15ul;
    copies->calls[place] = copies->calls[place] * 31 + (uint)(digest >> 32 | 1);
    copies->crossed = __clyde_crossed_by(copies, own);
    copies->is_lost = count > 0;
    for (uint n = 0; n < copies->used && copies->is_lost; n++)
        copies->is_lost = !__clyde_add_row((__private __clyde_flight*)copies->flights + n, own);
    uint vacant = 0;
    while (vacant < copies->used && copies->flights[vacant].rows != 0)
        vacant++;
    if (copies->is_lost && vacant < __CLYDE_FLIGHTS) {
        copies->flights[vacant] = own;
        copies->used = max(copies->used, vacant + 1);
        copies->is_lost = false;
    }
    return own.event;
}

void __clyde_end_copies(__private __clyde_copies* copies, __private const uint* events, int count)
{
    for (int i = 0; i < count; i++)
        for (uint n = 0; n < copies->used; n++)
            copies->flights[n].rows *= copies->flights[n].event != events[i];
}

bool __clyde_is_in_flight(__private __clyde_copies* copies, uint place)
{
    bool is_there = false;
    for (uint n = 0; n < copies->used; n++)
        is_there |= copies->flights[n].rows > 0 && copies->flights[n].place == place;
    return is_there;
}

__CLYDE_INLINE void __clyde_gather(__private __clyde_copies* copies)
{
    for (uint place = 0; place < __CLYDE_COMPARED_PLACES && __clyde_item() == 0; place++)
        copies->first_calls[place] = copies->calls[place];
    barrier(__CLYDE_BOTH_FENCES);
}

// The arguments are those of `__clyde_touch`.
uint __clyde_touch_row(__private __clyde_races* races, uint object, uint mode, uint granule, uint slot,
                       ulong path, ulong start, ulong stride, ulong count, uint size)
{
    uint all = 0;
    for (ulong i = __clyde_item(); i < count; i += __clyde_group_size())
        all |= __clyde_touch(races, object, mode, granule, slot, path, __CLYDE_NO_STORE,
                             start + i * stride, size);
    return all;
}

uint __clyde_touch_flights(__private __clyde_races* races, uint object, uint mode, uint granule,
                           uint slot, ulong path, __private __clyde_copies* copies, uint place)
{
    uint all = 0;
    for (uint n = 0; n < copies->used; n++) {
        __clyde_flight flight = copies->flights[n];
        __clyde_end end = mode & __CLYDE_LOCAL ? flight.local_end : flight.global_end;
        for (uint row = 0; flight.place == place && row < flight.rows; row++)
            all |= __clyde_touch_row(races, object, mode, granule, slot, path,
                                     end.start + row * end.step, end.stride, flight.count, flight.size);
    }
    return all;
}
