// The race check's second run, in which each place that can touch a granule has an entry of its
// own: a far word, the stamp of a second work-item, and the values that were stored.
//
// An access first writes its own entry and then reads the others. So of two accesses at least one
// sees the other, whichever way the device orders them.

#define __CLYDE_FROM_OTHER_GROUP 1ul

// The values: a digest of the last, the interval that it was stored in, and whether another was
// stored in that interval, or ever.
#define __CLYDE_MIXED_EVER 1ul
#define __CLYDE_MIXED_NOW 2ul
#define __CLYDE_VALUE_INTERVAL 0xFFFFFCul
#define __CLYDE_DIGEST (~0xFFFFFFul)

// Never 0, which stands for a value that is not known.
ulong __clyde_digest(__private const uchar* bytes, uint size, ulong address)
{
    ulong digest = address;
    for (uint i = 0; i < size; i++) {
        digest = (digest + bytes[i]) * 0x9E3779B97F4A7C15ul;
        digest ^= digest >> 29;
    }
    return (digest & __CLYDE_DIGEST) | 1ul << 63;
}

void __clyde_note_value(volatile __global ulong* values, ulong value)
{
    for (ulong old = *values, seen;; old = seen) {
        bool differs = old != 0 && ((old ^ value) & __CLYDE_DIGEST);
        bool is_now = old != 0 && !((old ^ value) & __CLYDE_VALUE_INTERVAL);
        ulong next = value | (old & __CLYDE_MIXED_EVER) | (differs ? __CLYDE_MIXED_EVER : 0) |
                     (is_now && (differs || (old & __CLYDE_MIXED_NOW)) ? __CLYDE_MIXED_NOW : 0);
        if (next == old || (seen = atom_cmpxchg(values, old, next)) == old)
            return;
    }
}

// The layout is that of `race_log` in shadow.h.
void __clyde_log_pair(__global ulong* results, uint pair, uint object, ulong at, ulong path,
                      ulong stamp, ulong other)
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
    for (uint side = 0; side < 2; side++) {
        ulong who = (side == 0 ? stamp : other) & (__clyde_one_interval() - 1);
        record[Pair_Group + 2 * side] = who / __clyde_one_group();
        record[Pair_Item + 2 * side] = (who & __clyde_item_mask()) >> __CLYDE_FLAG_BITS;
    }
    record[Pair_Interval] = stamp / __clyde_one_interval();
}

void __clyde_touch_entries(volatile __global ulong* entries, __global ulong* results, ulong stamp,
                           uint mode, uint object, ulong at, uint slot, ulong digest, ulong path)
{
    uint first = __clyde_first_slots[object];
    volatile __global ulong* own = entries + __CLYDE_ENTRY_WORDS * (slot - first);
    ulong value = digest | (stamp / __clyde_one_interval() << 2 & __CLYDE_VALUE_INTERVAL);
    if (digest != 0)
        __clyde_note_value(own + 2, value);
    ulong before = own[0];
    for (ulong next, seen; (next = __clyde_with_access(before, stamp, mode)) != before; before = seen) {
        if (next & ~before & __CLYDE_MANY_GROUPS)
            atom_xchg(own + 1, stamp | __CLYDE_FROM_OTHER_GROUP);
        else if (next & ~before & __CLYDE_MANY_ITEMS)
            atom_cmpxchg(own + 1, own[1] & ~__CLYDE_FROM_OTHER_GROUP, stamp);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        if ((seen = atom_cmpxchg(own, before, next)) == before)
            break;
    }
    mem_fence(CLK_GLOBAL_MEM_FENCE);

    for (uint other = first; other < first + __clyde_slot_counts[object]; other++) {
        if (!(__clyde_slot_kinds[other] & __clyde_conflicts(mode)))
            continue;
        volatile __global ulong* entry = entries + __CLYDE_ENTRY_WORDS * (other - first);
        // An atomic read, since a device may keep a fence to one work-group.
        ulong word = other == slot ? before : atom_add(entry, 0ul);
        if (!__clyde_unordered(word, stamp))
            continue;
        bool crosses = __clyde_has_other_group(word, stamp);
        ulong apart = crosses ? __clyde_one_interval() - __clyde_one_group() : __clyde_item_mask();
        ulong values = atom_add(entry + 2, 0ul);
        bool differs = digest == 0 || ((values ^ value) & __CLYDE_DIGEST) ||
                       (values & (crosses ? __CLYDE_MIXED_EVER : __CLYDE_MIXED_NOW));
        __clyde_log_pair(results, (slot * __CLYDE_SLOTS + other) * 4 + crosses * 2 + differs, object,
                         at, path, stamp, (word ^ stamp) & apart ? word : atom_add(entry + 1, 0ul));
    }
}
