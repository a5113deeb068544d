// run: -g 1 -a 'reals=fill(1)[2, 2] as rgba float' -a 'whole=fill(3)[2, 2] as rgba signed_int32' -a 'out=zeros[2]'
float corner(__read_only image2d_t image)
{
    return read_imagef(image, (int2)(0)).x; // finds: image: whose channels are signed_int32
}

__kernel void both(__read_only image2d_t reals, __read_only image2d_t whole, __global float* out)
{
    out[0] = corner(reals);
    out[1] = corner(whole); // note: `corner` is called here
}
