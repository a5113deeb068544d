// A pointer that is stored in memory, or turned into an integer, leaves its bounds in a private
// table with two entries for each object: one for its own address space, one for the generic.
//
// An array in a struct is one object for all the structs that a line reaches. When another takes
// its entry, it moves to one of a few spare ones. After those, its whole buffer or variable stands
// for it.

typedef struct {
    __clyde_bounds bounds;
    // The lowest and the highest pointer that escaped, which may lie outside the object.
    ulong low;
    ulong high;
    // 0 while the entry is unused.
    uint space;
} __clyde_escape;

__private __clyde_escape* __clyde_entry_for(__private __clyde_escape* table, __clyde_bounds bounds,
                                            uint space)
{
    __private __clyde_escape* entry = table + 2 * bounds.object + (space == __CLYDE_GENERIC);
    if (entry->space != space || entry->bounds.base != bounds.base) {
#if __CLYDE_SPARE_ESCAPES
        // No object has the first entry, so that counts the moves.
        if (entry->space != 0 && entry->bounds.whole_object != 0)
            table[__CLYDE_ESCAPES - 1 - table->low++ % __CLYDE_SPARE_ESCAPES] = *entry;
#endif
        entry->low = ULONG_MAX;
        entry->high = 0;
    }
    entry->bounds = bounds;
    entry->space = space;
    return entry;
}

void __clyde_remember(__private __clyde_escape* table, ulong pointer, __clyde_bounds bounds,
                      uint space)
{
    if (bounds.object < 2)
        return;
#if __CLYDE_NARROWS
    if (bounds.whole_object >= 2)
        __clyde_entry_for(table, __clyde_whole(bounds), space);
#endif
    __private __clyde_escape* entry = __clyde_entry_for(table, bounds, space);
    entry->low = min(entry->low, pointer);
    entry->high = max(entry->high, pointer);
}

// The object that the pointer escaped from, or else the one that it points into. The end of one
// object can be the start of the next; then both are allowed, since a false alarm is worse.
__clyde_bounds __clyde_recall(__private __clyde_escape* table, ulong pointer, uint space)
{
    __clyde_bounds found = __clyde_span(0, 0, pointer != 0);
    for (int by_address = 0; by_address < 2 && found.object < 2; by_address++) {
        for (uint i = 4; i < __CLYDE_ESCAPES; i++) {
            __clyde_bounds bounds = table[i].bounds;
            bool matches = by_address ? pointer - bounds.base <= bounds.size
                                      : pointer >= table[i].low && pointer <= table[i].high;
            if (table[i].space != space || !matches)
                continue;
            if (found.object >= 2) {
                ulong base = min(found.base, bounds.base);
                ulong end = max(found.base + found.size, bounds.base + bounds.size);
                bounds = base == found.base ? found : bounds;
                bounds.size = end - base;
            }
            found = bounds;
        }
    }
#if __CLYDE_FOREIGN_POINTERS
    if (found.object == 1)
        found.size = LONG_MAX;
#endif
    return found;
}
