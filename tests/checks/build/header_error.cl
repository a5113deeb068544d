// run: -g 1
#include "header_error.h"

__kernel void errors(__global int* out)
{
    out[0] = TWICE(3); // finds: build: undeclared identifier 'missing_factor'
    out[1] = cuont; // finds: build: undeclared identifier 'cuont'
}
