// What a work-item of a screen keeps until it ends.
typedef struct {
    // One more than a site that has failed.
    uint site;
    // A test that is quicker than the check's own has failed.
    int has_doubt;
} __clyde_screened;

// A plain store of one word: an atomic would keep PoCL from vectorising its loop over work-items.
__CLYDE_INLINE void __clyde_end_screen(__global ulong* __clyde_log, __private __clyde_screened* screen)
{
    if (screen->site | screen->has_doubt)
        __clyde_log[0] = __clyde_item_number() << 32 | (screen->site != 0 ? screen->site : UINT_MAX);
}
