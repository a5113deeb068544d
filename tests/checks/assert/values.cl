// run: -g 2 -a big=0xFFFFFFFFFFFFFFFF -a low=-9223372036854775808 -a 'x=[0.1, 0.25]'
#define LIMIT 7
typedef struct { int id; float mass; } body;
enum colour { RED, GREEN };

__kernel void values(ulong big, long low, __global const float* x)
{
    int i = get_global_id(0);
    assert(big < 5); // finds: assertion: big < 5
    // values: {"big": 18446744073709551615}
    assert(low > 0 && "must be positive"); // finds: assertion: low > 0 && "must be positive"
    // values: {"low": -9223372036854775808}
    assert(x[i] > 1); // finds: assertion: x[i] > 1
    // values: {"x[i]": 0.1, "i": 0}
    char c = -3;
    uchar u = 250;
    assert(c == u); // finds: assertion: c == u
    // values: {"c": -3, "u": 250}
    float4 v = (float4)(1, -2.5f, NAN, INFINITY);
    assert(all(v > 0)); // finds: assertion: all(v > 0)
    // values: {"v": [1, -2.5, "nan", "inf"]}
    int3 w = (int3)(1, 0, 1);
    assert(w); // finds: assertion: w
    // values: {"w": [1, 0, 1]}
    assert(w >= 0);
    assert(i >= LIMIT); // finds: assertion: i >= LIMIT
    // values: {"i": 0, "LIMIT": 7}
    body b = {4, -1};
    assert(b.mass > 0 || b.id == 0); // finds: assertion: b.mass > 0 || b.id == 0
    // values: {"b.mass": -1, "b.id": 4}
    assert(isfinite(v.z)); // finds: assertion: isfinite(v.z)
    // values: {"v.z": "nan"}
    enum colour shade = GREEN;
    bool flag = false;
    assert(shade == RED || flag); // finds: assertion: shade == RED
    // values: {"shade": 1, "RED": 0, "flag": 0}
    double third = 1.0 / (3 + i);
    assert(third > 1); // finds: assertion: third > 1
    // values: {"third": 0.3333333333333333}
}
