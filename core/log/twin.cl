// What a twin adds to record.cl. Its log is never cleared: the upper half of a record's path is the
// stamp of its launch.

__CLYDE_INLINE __global ulong* __clyde_claim_and_ring(__global uint* bell, __global ulong* __clyde_log,
                                                      ulong path, uint site, uint first_word, uint words,
                                                      ulong x, ulong y, ulong z, ulong local_size)
{
    // The bell may lie in the host's memory, which is slow to reach.
    if (*__CLYDE_COUNTER(__CLYDE_FIRST_SITE_COUNTER + site) < __CLYDE_COUNT_LIMIT)
        *bell = 1;
    return __clyde_claim(__clyde_log, path, site, first_word, words, x, y, z, local_size);
}

// For what is of interest only while its launch runs. The counter holds the stamp and the rank.
__CLYDE_INLINE __global ulong* __clyde_claim_latest(uint rank, __global ulong* __clyde_log, ulong path,
                                                    uint site, uint first_word, uint words, ulong x, ulong y,
                                                    ulong z, ulong local_size)
{
    volatile __global uint* counter = __CLYDE_COUNTER(__CLYDE_FIRST_SITE_COUNTER + site);
    uint key = (uint)(path >> __CLYDE_STAMP_SHIFT) * 2 + rank;
    if (*counter >= key || atomic_max(counter, key) >= key)
        return 0;
    return __clyde_begin_record(__clyde_log + __CLYDE_OWN_START + first_word + (1 - rank) * words, path, site,
                                x, y, z, local_size);
}
