// Far words on a device with 32-bit atomics only. wide_atomics.cl has the same names.
//
// A word is stored as two halves that change apart, with no lock. The outer half is about groups,
// and every access goes through it. The inner half is about the work-items of the first group to
// come, and only they change it. So of two accesses, the later one sees the other in one half.

typedef uint __clyde_atom;
#define __CLYDE_ATOMIC(operation) atomic_##operation

#define __CLYDE_INNER_FLAG_BITS 5
#define __CLYDE_OUTER_FLAG_BITS 6

// How many values the sub-group and the work-item can have together.
__CLYDE_INLINE uint __clyde_places(void)
{
    return __clyde_one_group() >> __CLYDE_FLAG_BITS;
}

// It wraps where the inner half ends.
__CLYDE_INLINE ulong __clyde_next_interval(ulong stamp)
{
    ulong intervals = (1u << (32 - __CLYDE_INNER_FLAG_BITS)) >> (31 - clz(__clyde_places()));
    return (stamp + __clyde_one_interval()) & (intervals * __clyde_one_interval() - 1);
}

__CLYDE_INLINE uint __clyde_inner_half(ulong word)
{
    uint place = (word & (__clyde_one_group() - 1)) >> __CLYDE_FLAG_BITS;
    uint interval = word >> (63 - clz(__clyde_one_interval()));
    return (interval * __clyde_places() + place) << __CLYDE_INNER_FLAG_BITS | (word >> 4 & 31);
}

__CLYDE_INLINE uint __clyde_outer_half(ulong word)
{
    uint group = (word & (__clyde_one_interval() - 1)) >> (63 - clz(__clyde_one_group()));
    return group << __CLYDE_OUTER_FLAG_BITS | (word >> 5 & 0x30) | (word & __CLYDE_KINDS);
}

__CLYDE_INLINE ulong __clyde_of_halves(uint outer, uint inner)
{
    uint rest = inner >> __CLYDE_INNER_FLAG_BITS;
    return (rest >> (31 - clz(__clyde_places()))) * __clyde_one_interval() |
           (outer >> __CLYDE_OUTER_FLAG_BITS) * __clyde_one_group() |
           (ulong)(rest & (__clyde_places() - 1)) << __CLYDE_FLAG_BITS | (outer & 0x30) << 5 |
           (inner & 31) << 4 | (outer & __CLYDE_KINDS);
}

// Of a word that no longer changes.
__CLYDE_INLINE ulong __clyde_read_bits(volatile __global ulong* word)
{
    volatile __global uint* halves = (volatile __global uint*)word;
    uint2 both = (uint2)(atomic_add(halves, 0u), atomic_add(halves + 1, 0u));
    return as_ulong(both);
}

__CLYDE_INLINE ulong __clyde_read_word(volatile __global ulong* word)
{
    volatile __global uint* halves = (volatile __global uint*)word;
    uint outer = atomic_add(halves, 0u);
    return __clyde_of_halves(outer, atomic_add(halves + 1, 0u));
}

__CLYDE_INLINE ulong __clyde_glance_at(volatile __global ulong* word)
{
    volatile __global uint* halves = (volatile __global uint*)word;
    return __clyde_of_halves(halves[0], halves[1]);
}

__CLYDE_INLINE ulong __clyde_add_access(volatile __global ulong* word, ulong stamp, uint mode)
{
    volatile __global uint* halves = (volatile __global uint*)word;
    uint outer = halves[0], next, seen;
    for (;; outer = seen) {
        next = __clyde_outer_half(__clyde_with_access(__clyde_of_halves(outer, 0), stamp, mode));
        if (next == outer || (seen = atomic_cmpxchg(halves, outer, next)) == outer)
            break;
    }
    uint inner = halves[1];
    for (uint ours = next;; inner = seen) {
        next = __clyde_inner_half(__clyde_with_access(__clyde_of_halves(ours, inner), stamp, mode));
        if (next == inner || (seen = atomic_cmpxchg(halves + 1, inner, next)) == inner)
            break;
    }
    // Another work-item of the group may have passed the outer half later, and the inner one sooner.
    return __clyde_of_halves(outer != 0 || inner == 0 ? outer : __clyde_outer_half(stamp), inner);
}
