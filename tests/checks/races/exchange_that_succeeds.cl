// run: --check races -g 8 -l 8 -a flag=[5] -a out=zeros[8]
kernel void k(global int* flag, global int* out)
{
    int i = get_global_id(0);
    if (i == 0)
        out[0] = atomic_cmpxchg(flag, 5, 1); // finds: data-race: read on line 8
    else
        out[i] = *flag;
}
