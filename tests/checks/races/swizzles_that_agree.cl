// run: --check races -g 2 -l 2 -a out=zeros[1]
kernel void k(global int4* out)
{
    if (get_global_id(0) == 0)
        out[0].xyw = (int3)(1, 2, 4); // finds: data-race: store the same value
    else
        out[0].wyx = (int3)(4, 2, 1);
}
