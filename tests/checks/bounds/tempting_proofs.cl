// Each of these looks safe to an analysis that forgets one of C's rules.
// run: -g 4 -a 'a=iota[8]' -a 'out=zeros[4]' -a n=8
void change(int* p) { *p = 9; }
int two_ways(int x) { if (x > 2) return 8; return 0; }

__kernel void tempting(__global const int* a, __global int* out, int n)
{
    int i = get_global_id(0), sum = 0;
    uint below = i - 1u;
    sum += a[below / 2 % 16]; // finds: out-of-bounds: read of a[15]
    char narrow = 126 + i;
    if (narrow < 8)
        sum += a[narrow]; // finds: out-of-bounds: read of a[-128]
    int aliased = 0;
    change(&aliased);
    sum += a[aliased]; // finds: out-of-bounds: read of a[9]
    int j = 7;
    if (j++ < n)
        sum += a[j]; // finds: out-of-bounds: read of a[8]
    for (int k = 0; k < n; k += 3)
        sum += a[k + 2]; // finds: out-of-bounds: read of a[8]
    sum += a[(i - 1) % 4]; // finds: out-of-bounds: read of a[-1]
    sum += a[1 << (i + 32)]; // finds: out-of-bounds: read of a[8]
    sum += a[two_ways(i)]; // finds: out-of-bounds: read of a[8]
    int fallen = 0;
    switch (i) {
    case 0:
        fallen = 8;
    default:
        sum += a[fallen]; // finds: out-of-bounds: read of a[8]
    }
    int left = 0;
    do {
        if (i == 3)
            continue;
        left -= 4;
    } while ((left += 4) < 8 && i == 3);
    sum += a[left]; // finds: out-of-bounds: read of a[8]
    int signless = i - 1;
    if (signless >= 4u)
        sum += a[signless]; // finds: out-of-bounds: read of a[-1]
    int jumped = 0;
again:
    sum += a[jumped]; // finds: out-of-bounds: read of a[8]
    if ((jumped += 8) < 9)
        goto again;
    out[i] = sum;
}
