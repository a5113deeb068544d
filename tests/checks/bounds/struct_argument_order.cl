// run: -g 1 -a out=zeros[3]
// result: out = [0, 7, 2]
typedef struct { int value; } Box;

Box next_box(int* turn) { Box box = {(*turn)++}; return box; }
global int* next_place(global int* out, int* turn) { return out + (*turn)++; }
void put(Box box, global int* place) { *place = 7 + box.value; }

kernel void k(global int* out)
{
    int turn = 0;
    put(next_box(&turn), next_place(out, &turn));
    out[2] = turn;
}
