// Writes the failure log, whose layout layout.h describes. Clyde defines the __CLYDE_
// constants of that layout above this text.

#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wmissing-braces"

#define __CLYDE_INLINE __attribute__((always_inline))
// A screen only notes a failure, which is best done with no branch.
#if __CLYDE_SCREENS
#define __CLYDE_UNLIKELY(condition) (!!(condition))
#define __CLYDE_EITHER(screening, recording) screening
#else
#define __CLYDE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define __CLYDE_EITHER(screening, recording) recording
#endif
#define __CLYDE_COUNTER(index) ((volatile __global uint*)__clyde_log + (index))
#if __OPENCL_C_VERSION__ >= 120
#define __CLYDE_ANNOUNCE(text) printf(text)
#else
#define __CLYDE_ANNOUNCE(text) (void)0
#endif

// PoCL 3.1 calls itself OpenCL C 2.0 if asked to, but what should be a generic pointer is private.
#if __clang_major__ >= 14
#if !__has_builtin(to_global)
#define __CLYDE_TO(space, pointer) 0
#define __CLYDE_TO_GENERIC(pointer) (pointer)
#endif
#endif
#ifndef __CLYDE_TO
#define __CLYDE_TO(space, pointer) to_##space(pointer)
#define __CLYDE_TO_GENERIC(pointer) (const volatile void*)(pointer)
#endif

// The barrier check may take a work-item through statements that are not its own, and a whole group
// past a barrier that none of it reaches. It then defines these anew.
#define __CLYDE_IS_ON 1
#define __CLYDE_GROUP_IS_ON 1

// The last group along an axis may be smaller than a full one.
#if __CLYDE_UNEVEN_GROUPS
#define __CLYDE_FULL_SIZE(axis) get_enqueued_local_size(axis)
#else
#define __CLYDE_FULL_SIZE(axis) get_local_size(axis)
#endif

__CLYDE_INLINE uint __clyde_full_group_size(void)
{
    return __CLYDE_FULL_SIZE(0) * __CLYDE_FULL_SIZE(1) * __CLYDE_FULL_SIZE(2);
}

__CLYDE_INLINE uint __clyde_item_in_full_group(void)
{
    return (get_local_id(2) * __CLYDE_FULL_SIZE(1) + get_local_id(1)) * __CLYDE_FULL_SIZE(0) +
           get_local_id(0);
}

__CLYDE_INLINE uint __clyde_group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

__CLYDE_INLINE uint __clyde_item(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}

__CLYDE_INLINE ulong __clyde_group(void)
{
    return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
           get_group_id(0);
}

__CLYDE_INLINE bool __clyde_is_first_group(void)
{
    return (get_group_id(0) | get_group_id(1) | get_group_id(2)) == 0;
}

__CLYDE_INLINE ulong __clyde_packed_local_size(void)
{
    return (ulong)__CLYDE_FULL_SIZE(0) | (ulong)__CLYDE_FULL_SIZE(1) << __CLYDE_LOCAL_SIZE_BITS |
           (ulong)__CLYDE_FULL_SIZE(2) << 2 * __CLYDE_LOCAL_SIZE_BITS;
}

__CLYDE_INLINE __global ulong* __clyde_begin_record(__global ulong* record, ulong path, uint site,
                                                    ulong x, ulong y, ulong z, ulong local_size)
{
    record[Record_Site] = site;
    record[Record_Path] = path;
    record[Record_GlobalX] = x;
    record[Record_GlobalY] = y;
    record[Record_GlobalZ] = z;
    record[Record_LocalSize] = local_size;
    return record + Record_Size;
}

#define __CLYDE_ASKED_IDS get_global_id(0), get_global_id(1), get_global_id(2), __clyde_packed_local_size()
#define __CLYDE_IDS __CLYDE_ASKED_IDS

// Counts one failure. Returns where its values go, or null if there is no room for a record. It asks
// for no id itself, or PoCL would inline it even where it is told not to.
#if __CLYDE_RECORDS_OUT_OF_LINE
__attribute__((noinline))
#else
__CLYDE_INLINE
#endif
__global ulong*
__clyde_claim(__global ulong* __clyde_log, ulong path, uint site, uint first_word, uint words,
              ulong x, ulong y, ulong z, ulong local_size)
{
    volatile __global uint* counter = __CLYDE_COUNTER(__CLYDE_FIRST_SITE_COUNTER + site);
    // Reading first spares the atomic when every work-item fails.
    if (*counter >= __CLYDE_COUNT_LIMIT)
        return 0;
    uint turn = atomic_inc(counter);
    uint at = __CLYDE_OWN_START + first_word + turn * words;
    if (turn >= __CLYDE_OWN_RECORDS) {
        if (turn >= __CLYDE_COUNT_LIMIT || *__CLYDE_COUNTER(Counter_PoolWordsTaken) >= __CLYDE_POOL_WORDS)
            return 0;
        at = atomic_add(__CLYDE_COUNTER(Counter_PoolWordsTaken), words);
        if (at >= __CLYDE_POOL_WORDS)
            return 0;
        // The reader tells from the site that this record would not have fitted.
        __clyde_log[__CLYDE_POOL_START + at] = site;
        if (at + words > __CLYDE_POOL_WORDS)
            return 0;
        at += __CLYDE_POOL_START;
    }
    return __clyde_begin_record(__clyde_log + at, path, site, x, y, z, local_size);
}

// With x fastest, and from 0 whatever the offset.
__CLYDE_INLINE ulong __clyde_item_number(void)
{
    return ((ulong)(get_global_id(2) - get_global_offset(2)) * get_global_size(1) +
            (get_global_id(1) - get_global_offset(1))) * get_global_size(0) +
           (get_global_id(0) - get_global_offset(0));
}

// The whole first group stores the same, so that the branch does not part its work-items. With more
// than one store, PoCL would make two copies of the kernel.
__CLYDE_INLINE void __clyde_note_local_size(__global ulong* __clyde_log)
{
    if (__clyde_is_first_group())
        __clyde_log[Counter_LocalSize / 2] = __clyde_packed_local_size();
}

// The number of a pixel; too large if it lies outside.
__CLYDE_INLINE ulong __clyde_pixel(uint x, uint y, uint z, uint width, uint height)
{
    return x < width && y < height ? ((ulong)z * height + y) * width + x : ULONG_MAX;
}
