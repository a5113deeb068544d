// run: --check all -g 4 -a 'a=zeros[4]'
__kernel void quiet(__global int* a)
{
    int i = get_global_id(0);
    a[0] += i; // clyde: ignore data-race because the count is only a hint
    a[1] = i == 0 ? 0 : 1 / (i - 1); /* clyde: ignore division-by-zero, data-race */
    a[2] = i; // clyde: ignore out-of-bounds // finds: data-race: a[2]
    a[3] = i; // clyde: ignore data-races // finds: data-race: a[3] ;; input: Did you mean `data-race`
    assert(i < 3 && "// clyde: ignore assertion"); // finds: assertion: i < 3
}
