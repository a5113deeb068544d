#define TWICE(x) (2 * (x))
// The user's file follows.
#include "a.h"
kernel void k(global int* a, int n)
{
    a[get_global_id(0)] = TWICE(a[get_global_id(0)]) * ONE;
}
