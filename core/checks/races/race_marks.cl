// Marks every work-item whose access at one place races, whichever way the device orders them.
// It takes the place of race_pairs.cl, and `race_marks` in shadow.h has the layout.
//
// An access that sees a conflict marks its own work-item. One that sees none yet waits in a list
// at its entry, and whoever later changes a conflicting entry's word marks those that now race.
// A node of a list is a stamp with its access's kind and scope, and the index of the next. Each entry
// holds its first node itself, which is used only where one atomic can claim it.

// Added to an index, so that it is not 0.
#define __CLYDE_IS_THERE 1u
#define __CLYDE_LINK(node) ((volatile __global __clyde_atom*)((node) + 1))
#define __CLYDE_READ_LINK(node) __CLYDE_ATOMIC(add)(__CLYDE_LINK(node), (__clyde_atom)0)

// An asynchronous copy is made by a whole group, which its first work-item stands for.
ulong __clyde_item_of_stamp(ulong stamp)
{
    ulong group = (stamp & (__clyde_one_interval() - 1)) / __clyde_one_group();
    uint item = (stamp & __clyde_item_mask()) >> __CLYDE_FLAG_BITS;
    item = item < __clyde_full_group_size() ? item : 0;
    ulong number = 0, stride = 1;
    for (uint axis = 0; axis < 3; axis++) {
        uint size = __CLYDE_FULL_SIZE(axis);
        number += (group % get_num_groups(axis) * size + item % size) * stride;
        group /= get_num_groups(axis);
        item /= size;
        stride *= get_global_size(axis);
    }
    return number;
}

int __clyde_mark(__global ulong* results, ulong stamp)
{
    ulong item = __clyde_item_of_stamp(stamp);
    return atomic_or((__global uint*)(results + 1) + item / 32, 1u << item % 32);
}

#if __CLYDE_SLOTS

bool __clyde_is_marked(__global ulong* results, ulong stamp)
{
    ulong item = __clyde_item_of_stamp(stamp);
    return ((volatile __global uint*)(results + 1))[item / 32] >> item % 32 & 1;
}

// Lists are read and written with atomics, since a device may keep a fence to one work-group.
void __clyde_wait(volatile __global ulong* pool, __global ulong* results,
                  volatile __global ulong* first, ulong stamp)
{
    #if __CLYDE_WIDE_ATOMICS
    if (atom_cmpxchg(first, 0ul, stamp) == 0)
        return;
    // A work-item's older interval is over, so its node can serve again.
    ulong next = atom_add(first + 1, 0ul);
    for (uint depth = 0; depth < (next != 0 ? 2 : 1); depth++) {
        volatile __global ulong* node = depth == 0 ? first : pool + next;
        if (((atom_add(node, 0ul) ^ stamp) & (__clyde_one_interval() - 1)) == 0) {
            atom_xchg(node, stamp);
            return;
        }
    }
    #endif
    __clyde_atom own = __CLYDE_ATOMIC(add)(__CLYDE_LINK(pool), (__clyde_atom)2) + 2;
    if (own >= __CLYDE_WAITING_WORDS) {
        results[0] = 1;
        return;
    }
    atomic_xchg((volatile __global uint*)(pool + own), as_uint2(stamp).x);
    atomic_xchg((volatile __global uint*)(pool + own) + 1, as_uint2(stamp).y);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    // No compare-and-swap, which a million work-items would lose to each other.
    __CLYDE_ATOMIC(xchg)(__CLYDE_LINK(pool + own),
                         __CLYDE_ATOMIC(xchg)(__CLYDE_LINK(first), own) | __CLYDE_IS_THERE);
}

// A new node gets its link one instruction after it joins the list.
ulong __clyde_next_of(volatile __global ulong* node, __global ulong* results)
{
    for (uint turn = 0; turn < 1u << 26; turn++) {
        __clyde_atom link = __CLYDE_READ_LINK(node);
        if (link != 0)
            return link - __CLYDE_IS_THERE;
    }
    results[0] = 1;
    return 0;
}

// `is_new_to_groups` says that the word races with groups which it did not race with before.
void __clyde_mark_waiting(volatile __global ulong* pool, __global ulong* results,
                          volatile __global ulong* first, ulong word, bool is_new_to_groups)
{
    for (volatile __global ulong* node = first;;) {
        ulong stamp = __clyde_read_bits(node);
        if (stamp != 0 && __clyde_is_race(word, stamp, stamp))
            __clyde_mark(results, stamp);
        else if (!is_new_to_groups && node != first && (word ^ stamp) >= __clyde_one_interval())
            return;
        ulong next = node == first ? __CLYDE_READ_LINK(first) : __clyde_next_of(node, results);
        if (next == 0)
            return;
        node = pool + next;
    }
}

bool __clyde_sees_conflict(volatile __global ulong* entries, ulong stamp, uint mode, uint object)
{
    for (uint i = 0; i < __clyde_slot_counts[object]; i++)
        if (__clyde_is_race(__clyde_read_word(entries + __CLYDE_ENTRY_WORDS * i), stamp, mode))
            return true;
    return false;
}

void __clyde_touch_and_mark(volatile __global ulong* pool, volatile __global ulong* entries,
                            __global ulong* results, ulong stamp, uint mode, uint object, uint slot)
{
    uint first = __clyde_first_slots[object];
    volatile __global ulong* own = entries + __CLYDE_ENTRY_WORDS * (slot - first);
    ulong before = __clyde_add_access(own, stamp, mode);
    ulong after = __clyde_with_access(before, stamp, mode);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    for (uint i = 0; after != before && i < __clyde_slot_counts[object]; i++)
        if (__clyde_asked_slots[first + i] &&
            (__clyde_slot_kinds[first + i] & __clyde_conflicts(__clyde_kind_between_groups(mode))))
            __clyde_mark_waiting(pool, results, entries + __CLYDE_ENTRY_WORDS * i + 1, after,
                                 before == 0 || (after & __CLYDE_MANY_GROUPS));

    if (!__clyde_asked_slots[slot] || __clyde_is_marked(results, stamp))
        return;
    if (!__clyde_sees_conflict(entries, stamp, mode, object)) {
        // No access of its own group comes after a copy that comes last, so it waits in no interval.
        ulong waiting = mode & __CLYDE_COMES_LAST ? stamp - __clyde_one_interval() : stamp;
        __clyde_wait(pool, results, own + 1,
                     waiting | (mode & (__CLYDE_KINDS | __CLYDE_GROUP_SCOPE | __CLYDE_SUB_GROUP_SCOPE)));
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        // A conflict that came meanwhile may have missed the node.
        if (!__clyde_sees_conflict(entries, stamp, mode, object))
            return;
    }
    __clyde_mark(results, stamp);
}

#endif
