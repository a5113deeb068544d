// device: cpu
// run: -g 2 -l 1 --timeout 0.5 -a 'lock=[1]'
__kernel void locked(__global int* lock)
{
    while (atomic_cmpxchg(lock, 0, 1) != 0) // finds: timeout: waits for a value
        ;
}
