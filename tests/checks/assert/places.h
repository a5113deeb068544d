#pragma once
#define CHECK_INDEX(i, n) assert((i) < (n)) // note: from the macro `CHECK_INDEX`

static inline int halved(int x)
{
    assert(x % 2 == 0); // finds: assertion: x % 2 == 0
    // values: {"x % 2": 1, "x": 1}
    return x / 2;
}
