// run: -g 1 -a list=zeros[2] -a out=zeros[2]
// result: out = [8, 0]
struct Owner;
struct Node {
    global struct Node* next;
    global struct Node* kids[2];
    global struct Owner* owner;
    int value;
};
struct Owner {
    struct Node first;
};

kernel void k(global struct Node* list, global int* out)
{
    list[0].next = list + 1;
    list[0].kids[1] = list;
    list[0].owner = (global struct Owner*)(list + 1);
    list[1].value = 4;
    out[0] = list->owner->first.value + list->kids[1][1].value;
    out[1] = list->next[1].value; // finds: out-of-bounds: list
}
