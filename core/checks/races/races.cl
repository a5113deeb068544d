// What each work-item keeps for the race check.

// Each has its own barrier intervals, since a barrier names the memory that it orders.
#define __CLYDE_OF_BUFFERS 0
#define __CLYDE_OF_LOCALS 1
#define __CLYDE_OF_IMAGES 2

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
    // This work-item and its interval, as a word holds them.
    ulong stamps[3];
    uint near_stamp;
    // How many barriers it has passed, those of its sub-group too; 0 where sub-groups are not followed.
    uint all_barriers[3];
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
    ulong stamp = __clyde_group() * __clyde_one_group() |
                  (ulong)__clyde_item_in_full_group() << __CLYDE_FLAG_BITS;
#if __CLYDE_SUB_GROUPS
    stamp |= get_sub_group_id() * __clyde_one_sub_group();
#endif
    races->stamps[0] = races->stamps[1] = races->stamps[2] = stamp;
    races->near_stamp = __clyde_item() << __CLYDE_NEAR_FLAG_BITS;
#if __CLYDE_HAS_NEAR
    for (uint i = __clyde_item(); i < (uint)near_count; i += __clyde_group_size())
        near_words[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

__CLYDE_INLINE bool __clyde_orders(uint fences, uint memory)
{
    if (memory != __CLYDE_OF_IMAGES)
        return fences & (memory == __CLYDE_OF_LOCALS ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    // Images got a fence of their own when a kernel could first read what it writes.
    return fences & ~(CLK_LOCAL_MEM_FENCE | (__CLYDE_READS_IMAGES ? CLK_GLOBAL_MEM_FENCE : 0));
}

__CLYDE_INLINE void __clyde_pass_sub_group_barrier(__private __clyde_races* races, uint fences)
{
#if __CLYDE_SUB_GROUPS
    for (uint memory = 0; memory < 3; memory++)
        races->all_barriers[memory] += __clyde_orders(fences, memory);
#endif
}

__CLYDE_INLINE void __clyde_advance(__private __clyde_races* races, uint fences, uint memory)
{
    ulong stamp = races->stamps[memory];
    races->stamps[memory] = __clyde_orders(fences, memory) ? __clyde_next_interval(stamp) : stamp;
}

__CLYDE_INLINE void __clyde_pass_barrier(__private __clyde_races* races, uint fences)
{
    __clyde_advance(races, fences, __CLYDE_OF_BUFFERS);
    __clyde_advance(races, fences, __CLYDE_OF_LOCALS);
    __clyde_advance(races, fences, __CLYDE_OF_IMAGES);
    races->near_stamp += fences & CLK_LOCAL_MEM_FENCE ? __CLYDE_NEAR_INTERVAL : 0;
    __clyde_pass_sub_group_barrier(races, fences);
}
