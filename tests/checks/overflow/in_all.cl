// The check leaves the result of a hash as it is.
// run: -g 2 -a 'seeds=[1103515245, 1]' --check all
// result: seeds = [-1029531031, 1103515245]
__kernel void next(__global int* seeds)
{
    seeds[get_global_id(0)] *= 1103515245; // finds: overflow: 1103515245 * 1103515245
}
