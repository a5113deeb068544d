// run: -g 2 -a 'in=[0, 1]' -a 'out=zeros[64]' --check uninit,bounds --options=-w
typedef struct { char tag; int count; float2 at; } particle;

void find(int key, int* found, int* index)
{
    *found = key > 0;
    if (*found)
        *index = key;
}

int sign_of(int x) // note: `sign_of` is declared here
{
    if (x > 0)
        return 1;
} // note: it ends here

int pass(int value) { return value; }

int twice(int value)
{
    return 2 * value; // finds: uninitialized: `value` is used in arithmetic, but it comes from `late`, which was not set
}

__kernel void uses(__global const int* in, __global int* out)
{
    int given = in[get_global_id(0)];
    out += 32 * get_global_id(0);
    int branch; // note: `branch` is declared here, without a value
    int index, sum, argument, late, whole;
    if (given)
        branch = index = sum = argument = late = whole = 1;
    if (branch) // finds: uninitialized: `branch` is used in a condition, but nothing has set it
        out[0] = 1;
    out[1] = in[index]; // finds: uninitialized: as an index
    sum += 2; // finds: uninitialized: `sum` is used in arithmetic
    out[2] = abs(argument) + sum; // finds: uninitialized: as an argument of `abs`
    int copy = pass(given ? 5 : late);
    out[3] = twice(copy); // note: `twice` is called here
    out[4] = whole; // finds: uninitialized: `whole` is stored in `out[4]`, but nothing has set it

    int4 lanes;
    lanes.xy = given;
    out[5] = (lanes * 2).y + lanes.x;
    int4 turned = lanes.wzyx;
    out[6] = turned.w - 1;
    out[7] = turned.x - 1; // finds: uninitialized: comes from `lanes`
    vstore4(lanes + 1, 2, out); // finds: uninitialized: nothing has set lanes z and w of it

    particle p, list[2];
    p.count = given;
    list[given] = p;
    out[12] = list[given].count + 1;
    out[13] = list[given].at.x > 0; // finds: uninitialized: comes from `p`
    out[14] = list[1 - given].tag + 1; // finds: uninitialized: nothing has set list[1]
    // values: {"index": 1}
    particle listed = {.at = (float2)(1, p.at.y), .count = 3};
    out[15] = listed.at.x + listed.count + listed.tag;
    out[16] = listed.at.y * 2; // finds: uninitialized: comes from `p`

    int found, where;
    find(given, &found, &where);
    out[17] = found + 1;
    out[18] = where + 1; // finds: uninitialized: `where` is used in arithmetic
    sign_of(given);
    out[19] = sign_of(given); // finds: uninitialized: it has ended without returning one

    for (int turn = 0; turn < 2; turn++) {
        int fresh;
        if (turn == 0)
            fresh = 7;
        out[20 + turn] = -fresh; // finds: uninitialized: `fresh`
    }
    __global const int* pointer;
    if (given)
        pointer = in;
    out[22] = given ? *pointer : 0;
    out[23] = pointer != 0; // clyde: ignore uninitialized
}
