// In lock step, each element would be set before it is read. No barrier promises that.
// run: -g 1024 -l 1024 -a 'out=zeros[1024]' --check uninit
// needs: pocl3
kernel void halves(global int* out)
{
    local int tile[1024];
    int i = get_local_id(0);
    tile[i] = i;
    out[i] = tile[i ^ 512]; // finds: uninitialized: tile
}
