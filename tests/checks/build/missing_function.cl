// Only the driver can see this one, and its linker names no line.
// run: -g 1
int never_defined(int x);

__kernel void unlinked(__global int* out)
{
    out[0] = never_defined(1); // finds: build: `never_defined` is declared, but
}
