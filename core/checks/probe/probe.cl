// Writes the words of `ProbedValues`.

// Counts a visit, and returns where the value goes if this visit is the one.
__CLYDE_INLINE __global ulong* __clyde_probe(__private __clyde_looks* look, uint lanes)
{
    if (!look->asked[Ask_When])
        return 0;
    __global ulong* own = look->results + __clyde_item_number() * (1 + lanes);
    own[0] += 2;
    if (look->asked[Ask_Which] != 0 && own[0] / 2 != look->asked[Ask_Which])
        return 0;
    own[0] = own[0] / 2 * 2 + look->has_failed;
    return own + 1;
}
