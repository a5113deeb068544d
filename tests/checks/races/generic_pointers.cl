// run: --check all -g 4 -a a=zeros[2] --options=-cl-std=CL2.0
void add(int** at, int term)
{
    **at += term;
}

kernel void k(global int* a)
{
    int sum = 0;
    int* own = &sum;
    add(&own, 2);
    a[get_global_id(0) / 2] += sum; // finds: data-race: a[0]
}
