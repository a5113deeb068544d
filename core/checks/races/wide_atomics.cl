// Far words on a device with 64-bit atomics. narrow_atomics.cl has the same names.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// What one atomic can hold.
typedef ulong __clyde_atom;
#define __CLYDE_ATOMIC(operation) atom_##operation

__CLYDE_INLINE ulong __clyde_next_interval(ulong stamp)
{
    return stamp + __clyde_one_interval();
}

// Atomic reads, since a device may keep a fence to one work-group.
__CLYDE_INLINE ulong __clyde_read_bits(volatile __global ulong* word)
{
    return atom_add(word, 0ul);
}

__CLYDE_INLINE ulong __clyde_read_word(volatile __global ulong* word)
{
    return atom_add(word, 0ul);
}

__CLYDE_INLINE ulong __clyde_glance_at(volatile __global ulong* word)
{
    return *word;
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
