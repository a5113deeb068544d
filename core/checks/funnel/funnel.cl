// A statement that no optimiser removes, so that all paths before it must meet there.
__CLYDE_INLINE void __clyde_funnel(void)
{
    volatile int kept = 0;
}
