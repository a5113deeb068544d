// Life: Conway's game, with a step that runs once to set it up.
//
// Five cells in the middle grow for over a thousand frames. Press Play, or step through them.

__kernel void sow(__global uchar* cells, int w, int h)
{
    const int2 seeds[] = {(int2)(0, -1), (int2)(1, -1), (int2)(-1, 0), (int2)(0, 0), (int2)(0, 1)};
    int2 at = (int2)(w, h) / 2 + seeds[get_global_id(0)];
    cells[at.y * w + at.x] = 255;
}

__kernel void live(__global const uchar* cells, __global uchar* next)
{
    int x = get_global_id(0), y = get_global_id(1);
    int w = get_global_size(0), h = get_global_size(1);
    int alive = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            alive += cells[(y + dy + h) % h * w + (x + dx + w) % w] == 255;
    uchar own = cells[y * w + x];
    // A cell that has died fades, and so leaves a trail.
    next[y * w + x] = alive == 3 || (alive == 4 && own == 255) ? 255 : min(own, (uchar)128) * 63 / 64;
}
