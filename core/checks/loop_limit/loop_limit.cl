// Once the limit is used up, every loop ends after one turn. The compiler cannot know the bound.
__CLYDE_INLINE bool __clyde_were_loops_cut(__global ulong* __clyde_log)
{
    uint turns = 0;
    while (turns < 2 + (*__CLYDE_COUNTER(Counter_StopFlag) >> 16))
        turns++;
    return turns < 2;
}

__CLYDE_INLINE bool __clyde_is_first_item(void)
{
    return __clyde_is_first_group() && __clyde_item() == 0;
}

// A twin's next launch counts the site again before it writes the record, so the old stamp goes too.
__CLYDE_INLINE void __clyde_take_back(__global ulong* __clyde_log, uint site, uint first_word)
{
    if (__clyde_is_first_item()) {
        __clyde_log[__CLYDE_OWN_START + first_word + Record_Path] = 0;
        *__CLYDE_COUNTER(__CLYDE_FIRST_SITE_COUNTER + site) = 0;
    }
}
