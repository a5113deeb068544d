// The assertOpenCL convention.
// run: -g 4 -a 'out=zeros[4]'
#include "trailing_parameters.h"

__kernel void convention(__global int* out CHECK_PARAMETERS)
{
    int x = (int)get_global_id(0) * 3 - 2;
    CHECK(x < 100, x);
    CHECK(x >= 0, x); // finds: assertion: CHECK(x >= 0, x);
    // values: {"unsigned": 18446744073709551614, "signed": -2, "float": -2}
    out[get_global_id(0)] = x;
}
