// run: --check races -g 8 -l 4 -a 'in=[1, 0]' -a 'out=zeros[8]'
// No array has a race in the first group. The second differs from it by another road for each.
int unit(int group)
{
    if (group == 0)
        return 1;
    return 0;
}

void put(__local int* cell, int value)
{
    *cell = value; // finds: data-race: passed[0]
}

void clear(__local int* cells)
{
    cells[0] = get_local_id(0); // finds: data-race: called[0]
}

void leave(__local int* cells)
{
    for (int turn = 0; turn < 2; turn++) {
        if (turn == 1)
            cells[0] = get_local_id(0); // finds: data-race: returned[0]
        if (get_group_id(0) == 0)
            return;
    }
}

void jump(__local int* cells)
{
    if (get_group_id(0) == 0)
        goto done;
    cells[0] = get_local_id(0); // finds: data-race: jumped[0]
done:;
}

__kernel void later(__global const int* in, __global int* out)
{
    __local int by_id[4], loaded[4], chosen[4], result[4], passed[4], called[4], returned[4];
    __local int jumped[4], counted[4], broken[4], skipped[4], switched[4], lane[4], hidden[4];
    __local int carried[4], shortcut[4];
    int l = get_local_id(0), w = get_group_id(0);
    by_id[get_global_id(0) < 4 ? l : 0] = l; // finds: data-race: by_id[0]
    loaded[l * in[w]] = l; // finds: data-race: loaded[0]

    int step = 0;
    if (w == 0)
        step = 1;
    chosen[l * step] = l; // finds: data-race: chosen[0]
    result[l * unit(w)] = l; // finds: data-race: result[0]
    put(passed + l * (1 - w), l);
    if (w == 1)
        clear(called);
    leave(returned);
    jump(jumped);

    int turns = 0;
    do
        counted[l * (1 - turns)] = l; // finds: data-race: counted[0]
    while (turns++ < w);
    for (int turn = 0; turn < 2; turn++) {
        broken[l * (1 - turn)] = l; // finds: data-race: broken[0]
        if (w == 0)
            break;
    }
    for (int turn = 0; turn < 1; turn++) {
        switch (w) {
        case 0:
            continue;
        }
        skipped[0] = l; // finds: data-race: skipped[0]
    }
    switch (w) {
    case 0:
        break;
    default:
        switched[0] = l; // finds: data-race: switched[0]
    }

    int2 pair = 0;
    pair[w] = l;
    lane[pair.x] = l; // finds: data-race: lane[0]
    int behind = l, *pointer = &behind;
    *pointer *= 1 - w;
    hidden[behind] = l; // finds: data-race: hidden[0]
    for (int turn = 0, now = l, next = l; turn < 3; turn++) {
        carried[now] = l; // finds: data-race: carried[0]
        now = next;
        next = l * (1 - w);
    }
    out[get_global_id(0)] = w && (shortcut[0] = l); // finds: data-race: shortcut[0]
}
