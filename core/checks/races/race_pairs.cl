// The race check's second run, in which each place that can touch a granule has an entry of its
// own. An access first writes its own entry and then reads the others. So of two accesses at least
// one sees the other, whichever way the device orders them.
//
// A sub-group's barrier orders only that sub-group, so each has intervals of its own. The far word
// then tells only sub-groups apart, and the lane word the work-items of the last one to come. Where
// another sub-group's access has replaced one that races, that access races too.

// The values: a digest of the last, the interval that it was stored in, and whether another was
// stored in that interval, or ever.
#define __CLYDE_MIXED_EVER 1u
#define __CLYDE_MIXED_NOW 2u
#define __CLYDE_VALUE_INTERVAL ((__clyde_atom)(sizeof(__clyde_atom) == 8 ? 0xFFFFFC : 0xFC))
#define __CLYDE_DIGEST (~(__CLYDE_VALUE_INTERVAL | 3))

// Never 0, which stands for a value that is not known.
__clyde_atom __clyde_digest(__private const uchar* bytes, uint first, uint end)
{
    ulong digest = 1;
    for (uint i = first; i < end; i++) {
        digest = (digest + bytes[i]) * 0x9E3779B97F4A7C15ul;
        digest ^= digest >> 29;
    }
    return ((__clyde_atom)digest & __CLYDE_DIGEST) | (__CLYDE_VALUE_INTERVAL + 4);
}

void __clyde_note_value(volatile __global __clyde_atom* values, __clyde_atom value)
{
    for (__clyde_atom old = *values, seen;; old = seen) {
        bool differs = old != 0 && ((old ^ value) & __CLYDE_DIGEST);
        bool is_now = old != 0 && !((old ^ value) & __CLYDE_VALUE_INTERVAL);
        __clyde_atom next = value | (old & __CLYDE_MIXED_EVER) | (differs ? __CLYDE_MIXED_EVER : 0) |
                            (is_now && (differs || (old & __CLYDE_MIXED_NOW)) ? __CLYDE_MIXED_NOW : 0);
        if (next == old || (seen = __CLYDE_ATOMIC(cmpxchg)(values, old, next)) == old)
            return;
    }
}

// The group and the work-item of a stamp, in one number. A copy comes after its group's last item.
uint __clyde_author_of(ulong stamp)
{
    uint item = (stamp & __clyde_item_mask()) >> __CLYDE_FLAG_BITS;
    uint group = (stamp & (__clyde_one_interval() - 1)) >> (63 - clz(__clyde_one_group()));
    return group * (__clyde_full_group_size() + 1) + min(item, __clyde_full_group_size());
}

// The layout is that of `race_log` in shadow.h.
void __clyde_log_pair(__global ulong* results, uint pair, uint object, ulong at, ulong path,
                      ulong stamp, uint other)
{
    volatile __global uint* counters = (volatile __global uint*)results;
    if (counters[1 + pair] >= __CLYDE_COUNT_LIMIT)
        return;
    uint turn = atomic_inc(counters + 1 + pair);
    // Half of the room is kept for the first record of each pair.
    if (turn >= __CLYDE_RECORDS_OF_PAIR || (turn > 0 && *counters >= __CLYDE_PAIR_RECORDS / 2))
        return;
    uint index = atomic_inc(counters);
    if (index >= __CLYDE_PAIR_RECORDS)
        return;
    __global ulong* record = results + __CLYDE_FIRST_PAIR_RECORD + index * __CLYDE_PAIR_WORDS;
    record[Pair_Counter] = pair;
    record[Pair_Object] = object;
    record[Pair_Byte] = at;
    record[Pair_Path] = path;
    record[Pair_Author] = __clyde_author_of(stamp);
    record[Pair_OtherAuthor] = other;
    record[Pair_Interval] = stamp >> (63 - clz(__clyde_one_interval()));
}

// A second author of the word's accesses, in its own group or in another.
volatile __global uint* __clyde_partner(volatile __global ulong* entry, bool crosses)
{
    return (volatile __global uint*)(entry + Entry_Partners) + crosses;
}

// Returns the far word as it was. The partner comes first, since whoever sees the flag reads it.
ulong __clyde_add_to_entry(volatile __global ulong* entry, ulong stamp, uint mode)
{
    ulong before = __clyde_read_word(entry + Entry_Word);
    ulong gained = __clyde_with_access(before, stamp, mode) & ~before;
    if (gained & (__CLYDE_MANY_GROUPS | __CLYDE_MANY_ITEMS))
        atomic_xchg(__clyde_partner(entry, gained & __CLYDE_MANY_GROUPS), __clyde_author_of(stamp));
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    before = __clyde_add_access(entry + Entry_Word, stamp, mode);
    // Again, in case the first author came in between.
    gained = __clyde_with_access(before, stamp, mode) & ~before;
    if (gained & (__CLYDE_MANY_GROUPS | __CLYDE_MANY_ITEMS))
        atomic_xchg(__clyde_partner(entry, gained & __CLYDE_MANY_GROUPS), __clyde_author_of(stamp));
    return before;
}

#if __CLYDE_SUB_GROUPS
// A lane word is a far word with one set of kinds, whose interval counts all barriers.
bool __clyde_has_same_lanes(ulong lanes, ulong stamp)
{
    return (lanes & __CLYDE_KINDS) && (lanes ^ stamp) < __clyde_one_sub_group();
}

ulong __clyde_add_to_lanes(volatile __global ulong* entry, ulong stamp, uint mode)
{
    for (ulong old = entry[Entry_Lanes], seen;; old = seen) {
        bool is_now = __clyde_has_same_lanes(old, stamp);
        bool is_other = is_now && ((old ^ stamp) & __clyde_item_mask());
        if (is_other && !(old & __CLYDE_MANY_ITEMS))
            atom_xchg(entry + Entry_LanePartner, stamp);
        ulong next = (is_now ? old : stamp) | (mode & __CLYDE_KINDS) | (is_other ? __CLYDE_MANY_ITEMS : 0);
        if (next == old || (seen = atom_cmpxchg(entry + Entry_Lanes, old, next)) == old)
            return old;
    }
}
#endif

// A copy at each access would make the build ten times as long. `barriers` counts those of the
// sub-group too.
__attribute__((noinline))
void __clyde_touch_entries(__global ulong* results, volatile __global ulong* entries,
                           ulong stamp, uint barriers, uint mode, uint object, ulong at, uint slot,
                           __clyde_atom digest, ulong path)
{
    uint first = __clyde_first_slots[object];
    volatile __global ulong* own = entries + __CLYDE_ENTRY_WORDS * (slot - first);
    __clyde_atom value = digest | (stamp >> (61 - clz(__clyde_one_interval())) & __CLYDE_VALUE_INTERVAL);
    if (digest != 0)
        __clyde_note_value((volatile __global __clyde_atom*)(own + Entry_Values), value);
    ulong before = __clyde_add_to_entry(own, stamp, mode);
#if __CLYDE_SUB_GROUPS
    ulong lane = stamp % __clyde_one_interval() + barriers * __clyde_one_interval();
    ulong lanes_before = mode & __CLYDE_COPIES ? 0 : __clyde_add_to_lanes(own, lane, mode);
#endif
    mem_fence(CLK_GLOBAL_MEM_FENCE);

    for (uint other = first; other < first + __clyde_slot_counts[object]; other++) {
        if (!(__clyde_slot_kinds[other] & __clyde_conflicts(__clyde_kind_between_groups(mode))))
            continue;
        volatile __global ulong* entry = entries + __CLYDE_ENTRY_WORDS * (other - first);
        ulong word = other == slot ? before : __clyde_read_word(entry + Entry_Word);
        bool crosses = __clyde_has_other_group(word, stamp);
        ulong apart = crosses ? __clyde_one_interval() - __clyde_one_group() : __clyde_peer_mask();
        uint author;
        if (__clyde_is_race(word, stamp, mode)) {
            author = (word ^ stamp) & apart ? __clyde_author_of(word)
                                            : atomic_add(__clyde_partner(entry, crosses), 0u);
        } else {
#if __CLYDE_SUB_GROUPS
            word = other == slot ? lanes_before : __clyde_read_bits(entry + Entry_Lanes);
            bool is_other = (word ^ lane) & __clyde_item_mask();
            if (!__clyde_has_same_lanes(word, lane) || !(is_other || (word & __CLYDE_MANY_ITEMS)) ||
                !(word & __clyde_conflicts(mode)))
                continue;
            author = __clyde_author_of(is_other ? word : __clyde_read_bits(entry + Entry_LanePartner));
            crosses = false;
#else
            continue;
#endif
        }
        __clyde_atom values =
            __CLYDE_ATOMIC(add)((volatile __global __clyde_atom*)(entry + Entry_Values), (__clyde_atom)0);
        bool differs = digest == 0 || ((values ^ value) & __CLYDE_DIGEST) ||
                       (values & (crosses ? __CLYDE_MIXED_EVER : __CLYDE_MIXED_NOW));
        __clyde_log_pair(results, (slot * __CLYDE_SLOTS + other) * 4 + crosses * 2 + differs,
                         object, at, path, stamp, author);
    }
}
