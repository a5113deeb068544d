// On a device with no doubles, the literal is a float.
// run: -g 1 -a x=1.5 --options=-w
kernel void k(float x)
{
    assert_near(x, 2, 0.25); // finds: assertion: x is within 0.25 of 2
}
