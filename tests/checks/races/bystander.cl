// run: --check races -g 4 -l 4 -a 'out=zeros[4]'
// The last read meets an element that has a race, and has no part in it.
__kernel void bystander(__global int* out)
{
    __local int t[4];
    int l = get_local_id(0), sum = 0;
    t[l] = l; // finds: data-race: t[3]
    if (l == 0)
        sum += t[3]; // note: races with line 7
    out[l] = sum + t[l];
}
