// run: -g 1 -a x=1.5
__kernel void near(float x)
{
    assert_near(x, 1.5001f, 0.001f);
    assert_near(x, 2, 0.25f); // finds: assertion: x is within 0.25f of 2
    // values: {"x": 1.5}
    float nothing = NAN, endless = INFINITY;
    assert_near(nothing, x, 1e30f); // finds: assertion: nothing
    assert_near(endless, endless, 0);
    int top = INT_MAX, bottom = INT_MIN;
    assert_near(top, bottom, 5); // finds: assertion: top
    uint small = 3;
    assert_near(small, 5u, 2);
    float2 pair = (float2)(1, 2);
    assert_near(pair, (float2)(1, 2.1f), 0.2f);
    assert_near(pair, (float2)(1, 3), 0.2f); // finds: assertion: pair
}
