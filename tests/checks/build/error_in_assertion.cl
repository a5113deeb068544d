// The driver accepts this once the assertion is left out, which must not pass for success.
// run: -g 1
__kernel void typo(int count)
{
    assert(cuont > 0); // finds: build: undeclared identifier 'cuont'
}
