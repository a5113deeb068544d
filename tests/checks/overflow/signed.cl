// run: -g 1 -a big=2147483647 -a two=2 -a 'data=[2147483647, 65536]' -a 'out=zeros[32]' --check overflow
__kernel void overflows(int big, int two, __global int* data, __global long* out)
{
    int low = -big - 1;
    out[0] = big + two; // finds: overflow: 2147483647 + 2 = 2147483649, but an int holds -2147483648 to 2147483647
    // values: {"big": 2147483647, "two": 2, "true result": 2147483649}
    out[1] = low - two; // finds: overflow: -2147483648 - 2 = -2147483650
    out[2] = data[1] * data[1]; // finds: overflow: cast an operand to long first
    out[3] = -low; // finds: overflow: -(-2147483648) = 2147483648
    out[4] = data[1] << (two + 13); // finds: overflow: 65536 << 15 = 2147483648
    int a = big, b = low, c = big, d = data[1];
    a++; // finds: overflow: 2147483647 + 1 = 2147483648
    --b; // finds: overflow: Use a wider type
    c *= two; // finds: overflow: 2147483647 * 2
    d <<= two + 46; // finds: overflow: 65536 << 48 = 4294967296
    data[0] += two; // finds: overflow: 2147483647 + 2
    short narrow = 30000;
    narrow *= data[1] * 2; // finds: overflow: 30000 * 131072
    long wide = (long)big << 32;
    out[5] = wide * wide; // finds: overflow: = 85070591651006453370026058338107654144, but a long holds
    int4 lanes = (int4)(1, 2, big, 4) + two; // finds: overflow: in lane 2, overflows: 2147483647 + 2
    char2 bytes = (char2)(100, 1) * (char)two; // finds: overflow: 100 * 2 = 200, but a char holds -128 to 127
    lanes = (int4)(1, 2, 3, big);
    lanes.zw++; // finds: overflow: in lane 1
    out[6] = big * two; // clyde: ignore overflow
    out[7] = a ^ b ^ c ^ d ^ narrow ^ lanes.w ^ bytes.x;
}
