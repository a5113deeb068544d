// The bounds that travel beside every pointer. Objects 0 and 1 are the null pointer and a pointer
// into nothing known.

typedef struct {
    ulong base;
    ulong size;
    uint object;
#if __CLYDE_NARROWS
    // For an array in a struct, the buffer or variable that it lies in, and how far in. Else zeros.
    uint whole_object;
    ulong whole_size;
    ulong offset;
#endif
} __clyde_bounds;

__CLYDE_INLINE __clyde_bounds __clyde_span(ulong base, ulong size, uint object)
{
    __clyde_bounds bounds = {base, size, object};
    return bounds;
}

// One comparison that changes from access to access; the rest is the same throughout a loop.
__CLYDE_INLINE bool __clyde_fits(__clyde_bounds bounds, ulong at, ulong size)
{
    return at - bounds.base < (bounds.size >= size ? bounds.size - size + 1 : 0);
}

__CLYDE_INLINE __clyde_bounds __clyde_whole(__clyde_bounds bounds)
{
#if __CLYDE_NARROWS
    if (bounds.whole_object != 0)
        return __clyde_span(bounds.base - bounds.offset, bounds.whole_size, bounds.whole_object);
#endif
    return bounds;
}

// A compiler aligns a variable as its uses need, so an aligned offset in one is right too.
__CLYDE_INLINE bool __clyde_aligned(__clyde_bounds bounds, ulong at, ulong alignment)
{
    return ((at - __clyde_whole(bounds).base) & (alignment - 1)) == 0 || (at & (alignment - 1)) == 0;
}

// The bytes that `count` elements cover when they lie `stride` apart; saturated on overflow.
__CLYDE_INLINE ulong __clyde_reach(ulong count, ulong stride, ulong size)
{
    return count == 0 ? 0 : mad_sat(mad_sat(count - 1, stride, (ulong)1), size, (ulong)0);
}

#if __CLYDE_NARROWS
// An array inside a struct has bounds of its own, unless the struct itself is out of bounds.
__CLYDE_INLINE __clyde_bounds __clyde_narrow(__clyde_bounds outer, ulong at, ulong size,
                                             uint object)
{
    __clyde_bounds whole = __clyde_whole(outer);
    __clyde_bounds inner = {at, size, object, whole.object, whole.size, at - whole.base};
    return __clyde_fits(outer, at, size) ? inner : outer;
}
#endif

// A pointer has another numeric value in the generic address space.
__CLYDE_INLINE __clyde_bounds __clyde_rebase(__clyde_bounds bounds, ulong from, ulong to)
{
    bounds.base += to - from;
    return bounds;
}

// Told that a copy's count is one of two constants, PoCL 3.1 makes two copies of its barrier, and
// then miscompiles what leads to them.
__CLYDE_INLINE ulong __clyde_opaque(ulong value)
{
    volatile ulong kept = value;
    return kept;
}
