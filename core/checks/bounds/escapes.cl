// A pointer that is stored in memory, or turned into an integer, leaves its bounds in a private
// table with two entries for each object: one for its own address space, one for the generic.

typedef struct {
    __clyde_bounds bounds;
    // The lowest and the highest pointer that escaped, which may lie outside the object.
    ulong low;
    ulong high;
    // 0 while the entry is unused.
    uint space;
} __clyde_escape;

void __clyde_remember(__private __clyde_escape* table, ulong pointer, __clyde_bounds bounds,
                      uint space)
{
    if (bounds.object < 2)
        return;
    __private __clyde_escape* entry = table + 2 * bounds.object + (space == __CLYDE_GENERIC);
    bool is_same = entry->space == space && entry->bounds.base == bounds.base;
    entry->low = is_same ? min(entry->low, pointer) : pointer;
    entry->high = is_same ? max(entry->high, pointer) : pointer;
    entry->bounds = bounds;
    entry->space = space;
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
                bounds = __clyde_span(base, end - base,
                                      base == found.base ? found.object : bounds.object);
            }
            found = bounds;
        }
    }
    return found;
}
