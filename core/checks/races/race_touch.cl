// What a checked kernel calls at each access to shadowed memory. Nearly all arguments are constants,
// so that little of this is left at any one place.

// What a plain store stores: `size` bytes stand for all that it touches, and those from `filled` on
// are padding. It is null where that is not known, or not needed.
typedef struct {
    __private const uchar* bytes;
    uint size;
    uint filled;
} __clyde_stored;

__CLYDE_INLINE __clyde_stored __clyde_store_of(__private const uchar* bytes, uint size, uint filled)
{
    __clyde_stored stored = {bytes, size, filled};
    return stored;
}

#define __CLYDE_NO_STORE __clyde_store_of(0, 0, 0)

__CLYDE_INLINE uint __clyde_touch_far(volatile __global ulong* word, ulong stamp, uint mode)
{
    bool only_looks = (mode & __CLYDE_ALONE) && !(mode & __CLYDE_SETS);
    ulong old = only_looks ? __clyde_glance_at(word) : __clyde_add_access(word, stamp, mode);
    bool races = !(mode & __CLYDE_ALONE) && __clyde_is_race(old, stamp, mode);
    return (races ? __CLYDE_RACED : 0) | (old & __CLYDE_IS_SET ? __CLYDE_WAS_SET : __CLYDE_UNSET);
}

// Returns __CLYDE_RACED and __CLYDE_UNSET as they apply, with the place in `failed_at`.
__CLYDE_INLINE uint __clyde_touch(__private __clyde_races* races, uint object, uint mode,
                                  uint granule, uint slot, ulong path, __clyde_stored stored,
                                  ulong address, uint size)
{
    if ((mode & __CLYDE_FIRST_GROUP) &&
        (races->is_later_group || __builtin_expect(!__clyde_is_first_group(), 1)))
        return 0;
    bool is_local = mode & __CLYDE_LOCAL;
    uint memory = mode & __CLYDE_IMAGE ? __CLYDE_OF_IMAGES : is_local;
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
            ulong stamp = races->stamps[memory] |
                          (mode & __CLYDE_COPIES ? __clyde_item_mask() | __clyde_peer_mask() : 0);
            ulong first = races->objects[object].first_word - races->window_first +
                          (is_local ? __clyde_group() * races->group_words : 0);
#if __CLYDE_SLOTS
            ulong word = first + index * __CLYDE_ENTRY_WORDS * __clyde_slot_counts[object];
            if (word < races->window_words) {
#if __CLYDE_WAITING_WORDS
                __clyde_touch_and_mark(races->far_words, races->far_words + __CLYDE_WAITING_WORDS + word,
                                       races->results, stamp, mode, object, slot);
#else
                uint share = stored.size / count;
                __clyde_atom digest = stored.size == 0 ? 0
                    : __clyde_digest(stored.bytes, i * share, min(i * share + share, stored.filled));
                __clyde_touch_entries(races->results, races->far_words + word, stamp,
                                      races->all_barriers[memory], mode, object, index * granule, slot, digest, path);
#endif
            }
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
