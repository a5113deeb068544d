// A first assertion: press Run (Ctrl+R), and see it fail.
//
// Twelve work-items run, in 3 groups of 4. The assertion fails for the last
// two, and Clyde shows which, with their values. To mend it, raise `limit`
// to 12 on the right, or uncomment the guard. File > Examples has more.

__kernel void count_and_sum(const uint limit, __global uint* result)
{
    uint id = get_global_id(0);
    // if (id >= limit) return;
    assert(id < limit);
    atomic_inc(&result[0]);
    atomic_add(&result[1], id);
}
