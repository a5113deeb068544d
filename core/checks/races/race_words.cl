// The shadow words, and what an access does to one. races_pass.cpp has the design, and defines the
// __CLYDE_ constants above this text.

// A far word lies in global memory, and sums up the accesses to one granule. From the top: the
// barrier interval, the group, the sub-group and the work-item of one access, then these flags. The
// four kinds of access are noted twice: all that there ever were, and those of the interval.
#define __CLYDE_KINDS 15u
#define __CLYDE_KINDS_NOW 0xF0u
#define __CLYDE_MANY_ITEMS 0x100u
#define __CLYDE_MANY_GROUPS 0x200u
#define __CLYDE_IS_SET 0x400u
#define __CLYDE_FLAG_BITS 11

// A near word lies in local memory, where only the current interval matters.
#define __CLYDE_NEAR_MANY_ITEMS 0x10u
#define __CLYDE_NEAR_IS_SET 0x20u
#define __CLYDE_NEAR_FLAG_BITS 6
#define __CLYDE_NEAR_INTERVAL (1u << (__CLYDE_NEAR_FLAG_BITS + __CLYDE_ITEM_BITS))
#define __CLYDE_NEAR_ITEM (__CLYDE_NEAR_INTERVAL - (1u << __CLYDE_NEAR_FLAG_BITS))

// The lowest bit of each field. The item whose bits are all set is the group's asynchronous copy.
__CLYDE_INLINE ulong __clyde_one_sub_group(void)
{
    return 1ul << (__CLYDE_FLAG_BITS + 32 - clz(__clyde_full_group_size()));
}

__CLYDE_INLINE ulong __clyde_one_group(void)
{
    return __clyde_one_sub_group() << (__CLYDE_SUB_GROUPS ? 32 - clz(__clyde_full_group_size()) : 0);
}

__CLYDE_INLINE ulong __clyde_one_interval(void)
{
    ulong groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    return __clyde_one_group() << (64 - clz(groups));
}

__CLYDE_INLINE ulong __clyde_item_mask(void)
{
    return __clyde_one_sub_group() - (1ul << __CLYDE_FLAG_BITS);
}

// What tells two accesses of one group apart. Within a sub-group, race_pairs.cl has another word.
__CLYDE_INLINE ulong __clyde_peer_mask(void)
{
    return __CLYDE_SUB_GROUPS ? __clyde_one_group() - __clyde_one_sub_group() : __clyde_item_mask();
}

// Beyond its scope, an atomic is a plain access.
__CLYDE_INLINE uint __clyde_kind_in_group(uint mode)
{
    return mode & __CLYDE_SUB_GROUP_SCOPE ? mode >> 2 & 3 : mode & __CLYDE_KINDS;
}

__CLYDE_INLINE uint __clyde_kind_between_groups(uint mode)
{
    return mode & __CLYDE_GROUP_SCOPE ? mode >> 2 & 3 : __clyde_kind_in_group(mode);
}

// The kinds of access that race with this one.
__CLYDE_INLINE uint __clyde_conflicts(uint kind)
{
    return kind & __CLYDE_WRITE ? __CLYDE_KINDS
                                : __CLYDE_WRITE | (kind & __CLYDE_READ ? __CLYDE_ATOMIC_WRITE : 0) |
                                      (kind & __CLYDE_ATOMIC_WRITE ? __CLYDE_READ : 0);
}

__CLYDE_INLINE bool __clyde_has_other_group(ulong word, ulong stamp)
{
    return (word & __CLYDE_MANY_GROUPS) ||
           ((word ^ stamp) & (__clyde_one_interval() - __clyde_one_group()));
}

// Whether an access in `word` races with one made at `stamp`.
__CLYDE_INLINE bool __clyde_is_race(ulong word, ulong stamp, uint mode)
{
    if (__clyde_has_other_group(word, stamp))
        return word & __clyde_conflicts(__clyde_kind_between_groups(mode));
    bool has_other_item = (word & __CLYDE_MANY_ITEMS) || ((word ^ stamp) & __clyde_peer_mask());
    return (word ^ stamp) < __clyde_one_interval() && has_other_item &&
           (word >> 4 & __clyde_conflicts(__clyde_kind_in_group(mode)));
}

__CLYDE_INLINE ulong __clyde_with_access(ulong word, ulong stamp, uint mode)
{
    ulong kept = __clyde_kind_between_groups(mode) | (mode & __CLYDE_SETS ? __CLYDE_IS_SET : 0);
    ulong now = mode & __CLYDE_COMES_LAST ? 0 : __clyde_kind_in_group(mode) << 4;
    if ((word & __CLYDE_KINDS) != 0 && __clyde_has_other_group(word, stamp))
        return word | kept | __CLYDE_MANY_GROUPS;
    if ((word & __CLYDE_KINDS_NOW) == 0 || (word ^ stamp) >= __clyde_one_interval())
        return stamp | (word & (__CLYDE_KINDS | __CLYDE_IS_SET)) | kept | now;
    return word | kept | now | (now && ((word ^ stamp) & __clyde_peer_mask()) ? __CLYDE_MANY_ITEMS : 0);
}

__CLYDE_INLINE uint __clyde_touch_near(__local uint* word, uint stamp, uint mode)
{
    if (mode & __CLYDE_ALONE) {
        uint old = *word;
        // Only where nothing in the object can race does a write come here.
        if (mode & __CLYDE_SETS)
            *(volatile __local uint*)word = __CLYDE_NEAR_IS_SET;
        return old & __CLYDE_NEAR_IS_SET ? __CLYDE_WAS_SET : __CLYDE_UNSET;
    }
    uint kind = __clyde_kind_in_group(mode);
    for (uint old = *(volatile __local uint*)word;;) {
        bool is_now = (old & __CLYDE_KINDS) && (old ^ stamp) < __CLYDE_NEAR_INTERVAL;
        bool is_shared =
            is_now && ((old & __CLYDE_NEAR_MANY_ITEMS) || ((old ^ stamp) & __CLYDE_NEAR_ITEM));
        uint next = (is_now ? old : stamp | (old & __CLYDE_NEAR_IS_SET)) | kind |
                    (is_shared ? __CLYDE_NEAR_MANY_ITEMS : 0);
        next = (mode & __CLYDE_COMES_LAST ? old : next) | (mode & __CLYDE_SETS ? __CLYDE_NEAR_IS_SET : 0);
#if __CLYDE_SERIAL_GROUPS
        *(volatile __local uint*)word = next;
#else
        uint seen = next == old ? old : atomic_cmpxchg(word, old, next);
        if (seen != old) {
            old = seen;
            continue;
        }
#endif
        return (is_shared && (old & __clyde_conflicts(kind)) ? __CLYDE_RACED : 0) |
               (old & __CLYDE_NEAR_IS_SET ? __CLYDE_WAS_SET : __CLYDE_UNSET);
    }
}
