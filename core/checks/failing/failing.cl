// Sets the bit of this work-item.
__CLYDE_INLINE int __clyde_mark_failure(__private __clyde_looks* look)
{
    ulong item = __clyde_item_number();
    return look->asked[Ask_When] ? atomic_or((__global uint*)look->results + item / 32, 1u << item % 32) : 0;
}
