// The counting pass. count_table.h has the layout of its results, and
// count_pass.cpp defines the __CLYDE_ constants above this text.

typedef struct {
    __global ulong* results;
    __global uint* groups;
    // From 1, if this is one of the work-items whose addresses are noted.
    uint sample;
#if __CLYDE_COUNTS_PRIVATELY
    ulong counts[__CLYDE_REGIONS + 1];
#else
    uint entered[__CLYDE_REGIONS / 32 + 1];
#endif
    // For each branch, from the top: a hash of the ways taken, the visits (of a loop: its ends),
    // the first way, and a bit that says it was reached.
    uint paths[__CLYDE_BRANCHES + 1];
} __clyde_counts;

#define __CLYDE_VISITS 0xFFCu

__CLYDE_INLINE void __clyde_begin_counts(__private __clyde_counts* state, __global ulong* results,
                                         __global uint* groups)
{
    state->results = results;
    state->groups = groups;
    // Two runs of neighbours in the middle row: at its start, and in its middle.
    const uint run = __CLYDE_ADDRESS_SAMPLES / 2;
    size_t x = get_global_id(0) - get_global_offset(0);
    size_t middle = max(get_global_size(0) / 2 / run * run, (size_t)run);
    if (get_global_id(1) - get_global_offset(1) == get_global_size(1) / 2 &&
        get_global_id(2) - get_global_offset(2) == get_global_size(2) / 2)
        state->sample = x < run ? x + 1 : (x - middle < run ? x - middle + run + 1 : 0);
}

// In two halves, since not every device has 64-bit atomics.
__CLYDE_INLINE void __clyde_add_count(__global ulong* results, uint word, ulong amount)
{
    volatile __global uint* halves =
        (volatile __global uint*)(results + __clyde_group() % __CLYDE_STRIPES * Tally_Size * __CLYDE_REGIONS + word);
    uint high = (amount >> 32) + (atomic_add(halves, (uint)amount) > ~(uint)amount);
    if (high != 0)
        atomic_add(halves + 1, high);
}

__CLYDE_INLINE void __clyde_enter(__private __clyde_counts* state, uint region, ulong times)
{
#if __CLYDE_COUNTS_PRIVATELY
    state->counts[region] += times;
#else
    __clyde_add_count(state->results, Tally_Size * region + Tally_Runs, times);
    if (!(state->entered[region / 32] >> region % 32 & 1))
        __clyde_add_count(state->results, Tally_Size * region + Tally_Items, 1);
    state->entered[region / 32] |= 1u << region % 32;
#endif
}

__CLYDE_INLINE ulong __clyde_once_in_group(void)
{
    return __clyde_item() == 0;
}

__CLYDE_INLINE void __clyde_note_address(__private __clyde_counts* state, uint access, ulong address)
{
    __global ulong* samples = state->results + __CLYDE_FIRST_ADDRESS + access * __CLYDE_ADDRESS_SAMPLES;
    if (__CLYDE_UNLIKELY(state->sample != 0) && samples[state->sample - 1] == 0)
        samples[state->sample - 1] = address;
}

__CLYDE_INLINE int __clyde_branch(__private __clyde_counts* state, uint branch, bool is_loop, int way)
{
    uint path = state->paths[branch];
    uint visits = (path + (is_loop && way ? 0 : 4)) & __CLYDE_VISITS;
    uint hash = ((path >> 12) * 0x9E3B5u + way + 1) << 12;
    state->paths[branch] = hash | visits | (path & 1 ? path & 3 : (way & 1) << 1 | 1);
    return way;
}

__CLYDE_INLINE void __clyde_end_counts(__private __clyde_counts* state)
{
#if __CLYDE_COUNTS_PRIVATELY
#pragma unroll
    for (int region = 0; region < (int)__CLYDE_REGIONS; region++) {
        if (state->counts[region] != 0) {
            __clyde_add_count(state->results, Tally_Size * region + Tally_Runs, state->counts[region]);
            __clyde_add_count(state->results, Tally_Size * region + Tally_Items, 1);
        }
    }
#endif
#if __CLYDE_BRANCHES
    ulong groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    ulong spacing = (groups - 1) / __CLYDE_WATCHED_GROUPS + 1;
    // Two work-items that only came to a branch more or less often have parted somewhere else.
    for (uint branch = 0; branch < __CLYDE_BRANCHES && __clyde_group() % spacing == 0; branch++) {
        uint own = state->paths[branch];
        uint other = own == 0 ? 0 : atomic_cmpxchg(state->groups + __clyde_group() / spacing * __CLYDE_BRANCHES + branch, 0, own);
        if (other != 0 && other != own && ((other ^ own) & 2 || !((other ^ own) & __CLYDE_VISITS)))
            state->results[__CLYDE_FIRST_FLAG + branch] = 1;
    }
#endif
}
