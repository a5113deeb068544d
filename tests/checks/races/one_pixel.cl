// run: --check races -g 4,4 -l 2,2 -a 'out=zeros[4, 3]' -a 'own=zeros[4, 4]'
void put(write_only image2d_t image, int2 at, float value)
{
    write_imagef(image, at, (float4)value); // finds: data-race: data race on out[0][2]
}

kernel void k(write_only image2d_t out, write_only image2d_t own)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    put(out, (int2)(min(at.x, 2), at.y), at.x);
    write_imagef(own, at, (float4)at.x);
}
