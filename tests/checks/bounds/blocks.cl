// run: --check all -g 4 -l 4 -a in=iota[4] -a out=zeros[4] --options=-cl-std=CL2.0
// needs: intel
// result: out = [3, 6, 4, 0]
int at(global const int* values, int i)
{
    return values[i]; // finds: out-of-bounds: read of in[4]
}

kernel void k(global const int* in, global int* out)
{
    int i = get_global_id(0);
    global const int* shifted = in + 1;
    int (^next)(void) = ^{ return at(shifted, i); };
    global int* (^place)(global int*, int) = ^(global int* base, int j) {
        int own[2] = {0, 0};
        own[j] = 0; // finds: out-of-bounds: own has 2 elements
        return base + j;
    };
    *place(out, i) = i < 2 ? 3 * next() : next() + (i == 2);
}
