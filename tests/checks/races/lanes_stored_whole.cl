// run: --check races -g 4 -l 4 -a out=zeros[1]
// needs: whole stores
kernel void k(global int4* out)
{
    (*out)[get_local_id(0)] = 1; // finds: data-race: rewrites all lanes
}
