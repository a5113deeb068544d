// Each way in which a group can part before a barrier. The data decides them all.
// run: -g 16 -l 8 -a 'in=iota[16]' -a 'out=zeros[16]'
// result: out = [7, 8, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9]
void step_together(void)
{
    barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: Work-items that do: 8 and 10. Work-items that do not: 9 and 11 to 15
}

int leaves_early(int value)
{
    if (value == 3) // note: which depends on `value == 3`
        return 1; // note: they leave by this `return`
    barrier(CLK_GLOBAL_MEM_FENCE); // finds: barrier-divergence: In place of the early return
    return 1;
}

__kernel void partings(__global const int* in, __global int* out)
{
    int value = in[get_global_id(0)], done = 0;
    if (value < 10) { // note: they go the other way at `value < 10`
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: Work-items that do: 8 to 9. Work-items that do not: 10 to 15
        done++;
    } else {
        done++;
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: Work-items that do: 10 to 15. Work-items that do not: 8 to 9
    }
    for (int turn = 0; turn < min(value, 2); turn++) { // note: they leave the loop earlier
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: Work-items that do: 1 to 7. Work-items that do not: 0
        done++;
    }
    int turn = 0;
    do {
        if (turn == 1 && value == 5)
            break; // note: they leave by this `break`
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: Give the loop the same turns
    } while (++turn < 3);
    while (turn++ < 5) {
        if (value == 6)
            continue; // note: they leave by this `continue`
        barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: do not: 6
    }
    switch (value) { // note: they go the other way at `value`
    case 8:
    case 10:
        step_together(); // note: `step_together` is called here
        // It falls through.
    default:
        done += 2;
        break;
    case 99:
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    done += leaves_early(value) + 2; // note: `leaves_early` is called here
    if (value == 12)
        goto last; // note: they leave by this `goto`
    barrier(CLK_LOCAL_MEM_FENCE); // finds: barrier-divergence: do not: 12
last:
    if (value == 0)
        barrier(CLK_LOCAL_MEM_FENCE); // clyde: ignore barrier-divergence
    out[get_global_id(0)] = done + 1;
}
