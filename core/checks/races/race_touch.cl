// What a checked kernel calls before each access to shadowed memory. All but `address`, `size`
// and `digest` are constants, so that little of this is left at any one place.

// Returns __CLYDE_RACED and __CLYDE_UNSET as they apply, with the place in `failed_at`.
__CLYDE_INLINE uint __clyde_touch(__private __clyde_races* races, uint object, uint mode,
                                  uint granule, uint slot, ulong path, ulong digest, ulong address,
                                  uint size)
{
    if ((mode & __CLYDE_FIRST_GROUP) &&
        (races->is_later_group || __builtin_expect(!__clyde_is_first_group(), 1)))
        return 0;
    bool is_local = mode & __CLYDE_LOCAL;
    ulong at = address - races->objects[object].base;
    if (!(mode & __CLYDE_IN_RANGE) &&
        !(at < races->objects[object].size && size <= races->objects[object].size - at))
        return 0;
    at = is_local ? (uint)at : at;
    uint count = mode & __CLYDE_WHOLE_GRANULES ? size / granule
                                               : (at + size - 1) / granule - at / granule + 1;
    uint all = 0;
    for (uint i = 0; i < count; i++) {
        ulong index = at / granule + i;
        uint outcome = __CLYDE_WAS_SET;
        if (is_local && __CLYDE_HAS_NEAR) {
            outcome = __clyde_touch_near(
                races->near_words + (uint)(races->objects[object].first_word + index),
                races->near_stamp | (mode & __CLYDE_COPIES ? __CLYDE_NEAR_ITEM : 0), mode);
        } else {
            ulong stamp = races->stamps[is_local] | (mode & __CLYDE_COPIES ? __clyde_item_mask() : 0);
            ulong first = races->objects[object].first_word - races->window_first +
                          (is_local ? __clyde_group() * races->group_words : 0);
#if __CLYDE_SLOTS
            ulong word = first + index * __CLYDE_ENTRY_WORDS * __clyde_slot_counts[object];
            if (word < races->window_words)
#if __CLYDE_WAITING_WORDS
                __clyde_touch_and_mark(races->far_words, races->far_words + __CLYDE_WAITING_WORDS + word,
                                       races->results, stamp, mode, object, slot);
#else
                __clyde_touch_entries(races->far_words + word, races->results, stamp, mode, object,
                                      index * granule, slot, digest, path);
#endif
#else
            if (first + index < races->window_words)
                outcome = __clyde_touch_far(races->far_words + first + index, stamp, mode);
#endif
        }
        outcome &= mode & __CLYDE_NEEDS_SET ? ~0u : __CLYDE_RACED;
        if (outcome & ~all & (__CLYDE_RACED | __CLYDE_UNSET))
            races->failed_at = index * granule;
        all |= outcome;
    }
    bool is_excused = (mode & __CLYDE_NEEDS_ANY_SET) && (all & __CLYDE_WAS_SET);
    return all & (is_excused ? __CLYDE_RACED : __CLYDE_RACED | __CLYDE_UNSET);
}

// An asynchronous copy, whose elements the work-items share out.
__CLYDE_INLINE uint __clyde_touch_copy(__private __clyde_races* races, uint object, uint mode,
                                       uint granule, uint slot, ulong path, ulong digest,
                                       ulong address, uint size, ulong count, ulong stride)
{
    uint all = 0;
    for (ulong i = __clyde_item(); i < count; i += __clyde_group_size())
        all |= __clyde_touch(races, object, mode, granule, slot, path, digest,
                             address + i * stride, size);
    return all;
}
