// run: --check races -g 4 -l 4 -a 'image=zeros[2, 4]' -a out=zeros[4] --options=-cl-std=CL2.0
// needs: intel
kernel void k(read_write image2d_t image, global float* out)
{
    int x = get_global_id(0);
    write_imagef(image, (int2)(x, 0), (float4)x);
    barrier(CLK_IMAGE_MEM_FENCE);
    write_imagef(image, (int2)(x, 1), read_imagef(image, (int2)(3 - x, 0))); // finds: data-race: CLK_IMAGE_MEM_FENCE
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[x] = read_imagef(image, (int2)(3 - x, 1)).x;
}
