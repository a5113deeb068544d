// run: --check all -k outer -g 4 -l 4 -a 'a=zeros[5]'
__kernel void inner(__global int* p)
{
    p[get_global_id(0)] += 1; // finds: data-race: a[1]
}

__kernel void outer(__global int* a)
{
    inner(a);
    inner(a + 1);
}
