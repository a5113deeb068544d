// Helpers, headers, macros, a kernel that calls a kernel, and a failure before a barrier.
// run: -k outer -g 8 -l 4 -a 'out=zeros[8]'
// result: out = [1, 1, 0, 0, 3, 3, 2, 2]
#include "places.h"
#include "places.h"
#include "clyde.h"

int own_id(void);

__kernel void inner(__global int* out, int value)
{
    assert(value != 3); // finds: assertion: value != 3
    out[own_id()] = value;
}

__kernel void outer(__global int* out)
{
    __local int tile[4];
    int l = get_local_id(0);
    CHECK_INDEX(l, 3); // finds: assertion: (l) < (3)
    tile[l] = halved(own_id()); // note: `halved` is called here, from `outer`
    barrier(CLK_LOCAL_MEM_FENCE);
    inner(out, tile[3 - l]); // note: `inner` is called here
}

int own_id(void) { return get_global_id(0); }
