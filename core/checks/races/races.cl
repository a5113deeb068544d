// The race check's state and its arithmetic. races_pass.cpp has the design, and
// defines the __CLYDE_ constants above this text.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// A far word lies in global memory, and sums up the accesses to one granule. From the top: the
// barrier interval, the group and the work-item of one access, then these flags. The four kinds of
// access are noted twice: all that there ever were, and those of the interval.
#define __CLYDE_KINDS 15u
#define __CLYDE_MANY_GROUPS 0x100u
#define __CLYDE_MANY_ITEMS 0x200u
#define __CLYDE_IS_SET 0x400u
#define __CLYDE_FLAG_BITS 11

// A near word lies in local memory, where only the current interval matters.
#define __CLYDE_NEAR_MANY_ITEMS 0x10u
#define __CLYDE_NEAR_IS_SET 0x20u
#define __CLYDE_NEAR_FLAG_BITS 6
#define __CLYDE_NEAR_INTERVAL (1u << (__CLYDE_NEAR_FLAG_BITS + __CLYDE_ITEM_BITS))
#define __CLYDE_NEAR_ITEM (__CLYDE_NEAR_INTERVAL - (1u << __CLYDE_NEAR_FLAG_BITS))

typedef struct {
    ulong base;
    ulong size;
    ulong first_word;
} __clyde_shadowed;

typedef struct {
    __clyde_shadowed objects[__CLYDE_SHADOWED];
    volatile __global ulong* far_words;
    __local uint* near_words;
    __global ulong* results;
    // The far words that this pass holds, and how many each group has for its local memory.
    ulong window_first;
    ulong window_words;
    ulong group_words;
    // This work-item and its interval, as a word holds them: for global and for local memory.
    ulong stamps[2];
    uint near_stamp;
    // The byte of its object at which the last access failed.
    ulong failed_at;
    // A constant within `__CLYDE_FOR_EITHER_GROUP`.
    int is_later_group;
} __clyde_races;

// Opens a block that the compiler makes two copies of. That of the later groups loses the checks
// which are for the first group alone, and so is optimised as the user's own code is.
#define __CLYDE_FOR_EITHER_GROUP                                                                   \
    _Pragma("unroll") for (int __clyde_copy = 0; __clyde_copy < 2; __clyde_copy++)                 \
        if (__clyde_copy != __clyde_is_first_group()) {                                            \
            __clyde_race->is_later_group = __clyde_copy;

// The lowest bit of each field. The item whose bits are all set is the group's asynchronous copy.
__CLYDE_INLINE ulong __clyde_one_group(void)
{
    return 1ul << (__CLYDE_FLAG_BITS + 32 - clz(__clyde_group_size()));
}

__CLYDE_INLINE ulong __clyde_one_interval(void)
{
    ulong groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    return __clyde_one_group() << (64 - clz(groups));
}

__CLYDE_INLINE ulong __clyde_item_mask(void)
{
    return __clyde_one_group() - (1ul << __CLYDE_FLAG_BITS);
}

__CLYDE_INLINE void __clyde_begin(__private __clyde_races* races, __global ulong* far_words,
                                  __local uint* near_words, ulong near_count,
                                  __global ulong* results, ulong window_first, ulong window_words,
                                  ulong group_words)
{
    races->far_words = far_words;
    races->near_words = near_words;
    races->results = results;
    races->window_first = window_first;
    races->window_words = window_words;
    races->group_words = group_words;
    races->stamps[0] = races->stamps[1] =
        __clyde_group() * __clyde_one_group() | (ulong)__clyde_item() << __CLYDE_FLAG_BITS;
    races->near_stamp = __clyde_item() << __CLYDE_NEAR_FLAG_BITS;
#if __CLYDE_HAS_NEAR
    for (uint i = __clyde_item(); i < (uint)near_count; i += __clyde_group_size())
        near_words[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

__CLYDE_INLINE void __clyde_pass_barrier(__private __clyde_races* races, uint fences)
{
    races->stamps[0] += fences & CLK_GLOBAL_MEM_FENCE ? __clyde_one_interval() : 0;
    races->stamps[1] += fences & CLK_LOCAL_MEM_FENCE ? __clyde_one_interval() : 0;
    races->near_stamp += fences & CLK_LOCAL_MEM_FENCE ? __CLYDE_NEAR_INTERVAL : 0;
}

// The kinds of access that race with the one in `mode`.
__CLYDE_INLINE uint __clyde_conflicts(uint mode)
{
    return mode & __CLYDE_WRITE ? __CLYDE_KINDS
                                : __CLYDE_WRITE | (mode & __CLYDE_READ ? __CLYDE_ATOMIC_WRITE : 0) |
                                      (mode & __CLYDE_ATOMIC_WRITE ? __CLYDE_READ : 0);
}

__CLYDE_INLINE bool __clyde_has_other_group(ulong word, ulong stamp)
{
    return (word & __CLYDE_MANY_GROUPS) ||
           ((word ^ stamp) & (__clyde_one_interval() - __clyde_one_group()));
}

// The kinds of access in `word` that nothing orders with one made at `stamp`.
__CLYDE_INLINE uint __clyde_unordered(ulong word, ulong stamp)
{
    if (__clyde_has_other_group(word, stamp))
        return word & __CLYDE_KINDS;
    bool has_other_item = (word & __CLYDE_MANY_ITEMS) || ((word ^ stamp) & __clyde_item_mask());
    return (word ^ stamp) < __clyde_one_interval() && has_other_item ? word >> 4 & __CLYDE_KINDS : 0;
}

__CLYDE_INLINE ulong __clyde_with_access(ulong word, ulong stamp, uint mode)
{
    uint kind = mode & __CLYDE_KINDS;
    ulong kept = kind | (mode & __CLYDE_SETS ? __CLYDE_IS_SET : 0);
    if ((word & __CLYDE_KINDS) != 0 && __clyde_has_other_group(word, stamp))
        return word | kept | __CLYDE_MANY_GROUPS;
    if ((word & __CLYDE_KINDS) == 0 || (word ^ stamp) >= __clyde_one_interval())
        return stamp | (word & (__CLYDE_KINDS | __CLYDE_IS_SET)) | kept | kind << 4;
    return word | kept | kind << 4 |
           ((word ^ stamp) & __clyde_item_mask() ? __CLYDE_MANY_ITEMS : 0);
}

// Returns the word as it was.
__CLYDE_INLINE ulong __clyde_add_access(volatile __global ulong* word, ulong stamp, uint mode)
{
    ulong old = *word;
    for (ulong next; (next = __clyde_with_access(old, stamp, mode)) != old;) {
        ulong seen = atom_cmpxchg(word, old, next);
        if (seen == old)
            break;
        old = seen;
    }
    return old;
}

// Both add an access to a word, and return what it came to: see `__clyde_touch`.
__CLYDE_INLINE uint __clyde_touch_far(volatile __global ulong* word, ulong stamp, uint mode)
{
    ulong old = mode & __CLYDE_ALONE ? *word : __clyde_add_access(word, stamp, mode);
    bool races = !(mode & __CLYDE_ALONE) && (__clyde_unordered(old, stamp) & __clyde_conflicts(mode));
    return (races ? __CLYDE_RACED : 0) | (old & __CLYDE_IS_SET ? __CLYDE_WAS_SET : __CLYDE_UNSET);
}

__CLYDE_INLINE uint __clyde_touch_near(__local uint* word, uint stamp, uint mode)
{
    if (mode & __CLYDE_ALONE)
        return *word & __CLYDE_NEAR_IS_SET ? __CLYDE_WAS_SET : __CLYDE_UNSET;
    for (uint old = *(volatile __local uint*)word;;) {
        bool is_now = (old & __CLYDE_KINDS) && (old ^ stamp) < __CLYDE_NEAR_INTERVAL;
        bool is_shared =
            is_now && ((old & __CLYDE_NEAR_MANY_ITEMS) || ((old ^ stamp) & __CLYDE_NEAR_ITEM));
        uint next = (is_now ? old : stamp | (old & __CLYDE_NEAR_IS_SET)) | (mode & __CLYDE_KINDS) |
                    (is_shared ? __CLYDE_NEAR_MANY_ITEMS : 0) |
                    (mode & __CLYDE_SETS ? __CLYDE_NEAR_IS_SET : 0);
#if __CLYDE_SERIAL_GROUPS
        *(volatile __local uint*)word = next;
#else
        uint seen = next == old ? old : atomic_cmpxchg(word, old, next);
        if (seen != old) {
            old = seen;
            continue;
        }
#endif
        return (is_shared && (old & __clyde_conflicts(mode)) ? __CLYDE_RACED : 0) |
               (old & __CLYDE_NEAR_IS_SET ? __CLYDE_WAS_SET : __CLYDE_UNSET);
    }
}
