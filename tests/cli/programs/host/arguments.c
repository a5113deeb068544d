#include "cases.h"

CASE(struct_of_another_layout) /* error api: `point` of 32 bytes, and 20 were given.*`float4 at` at 16 */
{
    cl_kernel place = kernel_of(program, "place");
    cl_mem a = counting(4);
    char p[32] = {0};
    PUT(place, 0, a);
    clSetKernelArg(place, 1, fixed ? 32 : 20, p); /* FAULT */
    GO(queue, place, 1); /* NOTE */
}

CASE(wrong_size_after_a_right_one) /* error api: `first` is an `int` of 4 bytes, and 8 were given */
{
    for_add();
    long first = 1;
    clSetKernelArg(add, 1, fixed ? 4 : sizeof first, &first); /* FAULT */
    GO(queue, add, 8); /* NOTE */
}

CASE(wrong_size_and_then_the_right_one) /* fine */
{
    for_add();
    clSetKernelArg(add, 1, 8, &(long){1});
    SET_INT(add, 1, 1);
    GO(queue, add, 8);
}

CASE(size_of_the_data_for_a_buffer) /* error api: takes a `cl_mem` of 8 bytes, and 4 were given */
{
    cl_mem a = counting(64);
    clSetKernelArg(add, 0, fixed ? sizeof a : sizeof(int), &a); /* FAULT */
    SET_INT(add, 1, 0);
    GO(queue, add, 8);
}

CASE(index_from_one) /* error api: has 2 parameters \(a, first\), so there is none at index 2 */
{
    cl_mem a = counting(64);
    PUT(add, 0, a);
    PUT(add, fixed ? 1 : 2, (int){0}); /* FAULT */
    GO(queue, add, 8);
}

CASE(one_argument_too_many) /* warning api: none at index 2 */
{
    for_add();
    if (!fixed)
        PUT(add, 2, (int){0}); /* FAULT */
    GO(queue, add, 8);
}

CASE(value_for_local_memory) /* error api: `room`.*takes only a size */
{
    cl_kernel stage = kernel_of(program, "stage");
    cl_mem a = counting(4);
    PUT(stage, 0, a);
    clSetKernelArg(stage, 1, 64, fixed ? NULL : values); /* FAULT */
    GO(queue, stage, 1);
}

CASE(host_pointer_for_a_buffer) /* error api: cannot take a pointer to the host's memory */
{
    void* a = fixed ? (void*)counting(64) : values;
    PUT(add, 0, a); /* FAULT */
    SET_INT(add, 1, 0);
    GO(queue, add, 8);
}

CASE(handle_for_its_address) /* error api: Put `&` before it */
{
    cl_mem a = counting(64);
    clSetKernelArg(add, 0, sizeof a, fixed ? (void*)&a : a); /* FAULT */
    SET_INT(add, 1, 0);
    GO(queue, add, 8);
}

CASE(never_set) /* error api: `first` of `add` was never set */
{
    cl_mem a = counting(64);
    PUT(add, 0, a);
    if (fixed)
        SET_INT(add, 1, 0);
    GO(queue, add, 8); /* FAULT */
    element(a, 0);
}

CASE(released_before_the_launch) /* error api: the buffer for `a` of `add` has been released */
{
    cl_mem a = for_add();
    if (!fixed)
        clReleaseMemObject(a); /* NOTE */
    counting(128);
    GO(queue, add, 8); /* FAULT */
}

CASE(released_after_the_launch) /* fine */
{
    cl_mem a = for_add();
    GO(queue, add, 8);
    clReleaseMemObject(a);
}

CASE(shared_memory_freed) /* error api: the shared memory for `a` of `add` has been freed */
{
    void* a = clSVMAlloc(context, CL_MEM_READ_WRITE, 256, 0);
    if (a == NULL)
        exit(77);
    clSetKernelArgSVMPointer(add, 0, a);
    SET_INT(add, 1, 0);
    if (!fixed)
        clSVMFree(context, a);
    GO(queue, add, 8); /* FAULT */
}

CASE(buffer_of_another_context) /* error api: `a`.*belongs to another context */
{
    cl_context other = fixed ? context : clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem a = clCreateBuffer(other, CL_MEM_COPY_HOST_PTR, 256, values, NULL); /* NOTE */
    PUT(add, 0, a); /* FAULT */
    SET_INT(add, 1, 0);
    GO(queue, add, 8);
}

CASE(buffer_for_an_image) /* error api: `in` is .*image2d_t`, and it is given a buffer */
{
    cl_kernel flip = kernel_of(program, "flip");
    cl_mem in = fixed ? image(0, CL_RGBA, 4) : counting(64), out = image(0, CL_RGBA, 4);
    PUT(flip, 0, in); /* FAULT */
    PUT(flip, 1, out);
    GO(queue, flip, 4);
}

CASE(image_for_a_buffer) /* error api: `a` is .* and it is given an `image2d_t` */
{
    cl_mem a = fixed ? counting(64) : image(0, CL_RGBA, 4);
    PUT(add, 0, a); /* FAULT */
    SET_INT(add, 1, 0);
    GO(queue, add, 4);
}

CASE(one_image_in_and_out) /* error api: both the input `in` and the output `out` */
{
    cl_kernel flip = kernel_of(program, "flip");
    cl_mem in = image(0, CL_RGBA, 4), out = fixed ? image(0, CL_RGBA, 4) : in;
    PUT(flip, 0, in);
    PUT(flip, 1, out);
    GO(queue, flip, 4); /* FAULT */
}

CASE(integer_for_a_float) /* warning api: `gain` is a `float`, and its bits are those of the integer 2 */
{
    cl_kernel scale = kernel_of(program, "scale");
    cl_mem a = counting(64);
    PUT(scale, 0, a);
    clSetKernelArg(scale, 1, 4, fixed ? (void*)&(float){2} : &(int){2}); /* FAULT */
    GO(queue, scale, 4);
}

CASE(float_for_an_integer) /* warning api: `first` is an `int`, and its bits are those of the `float` 64 */
{
    clSetKernelArg(add, 1, 4, fixed ? (void*)&(int){64} : &(float){64}); /* FAULT */
}

CASE(unusual_numbers) /* fine */
{
    cl_kernel scale = kernel_of(program, "scale");
    const float gains[] = {0, -0.0f, 1e-37f, 1.0f / 0.0f, __builtin_nanf(""), 3e38f};
    for (int i = 0; i < 6; i++)
        PUT(scale, 1, gains[i]);
    PUT(add, 1, (int){1 << 30});
    for (int i = 0; i < 100000; i++)
        PUT(add, 1, (int){rand()});
}

CASE(mapped_for_writing) /* error api: `add` writes `a`, whose buffer is mapped for writing */
{
    cl_mem a = for_add();
    void* mapped = MAP(queue, a, CL_MAP_WRITE); /* NOTE */
    if (fixed)
        clEnqueueUnmapMemObject(queue, a, mapped, ALONE);
    GO(queue, add, 8); /* FAULT */
}

CASE(mapped_for_reading) /* error api: `copy` writes `out`, whose buffer is mapped for reading */
{
    cl_kernel copy = kernel_of(program, "copy");
    cl_mem in = counting(64), out = counting(64);
    PUT(copy, 0, in);
    PUT(copy, 1, out);
    MAP(queue, fixed ? in : out, CL_MAP_READ);
    GO(queue, copy, 8); /* FAULT */
}

CASE(mapped_through_a_sub_buffer) /* error api: whose buffer is mapped for writing */
{
    cl_mem whole = counting(4096), mapped = part_of(whole, 0, 1024);
    cl_mem used = fixed ? part_of(whole, 2048, 1024) : whole;
    PUT(add, 0, used);
    SET_INT(add, 1, 0);
    MAP(queue, mapped, CL_MAP_WRITE);
    GO(queue, add, 8); /* FAULT */
}

CASE(mapped_and_not_touched) /* fine */
{
    cl_kernel maybe = kernel_of(program, "maybe");
    cl_mem a = counting(64), b = counting(64);
    PUT(maybe, 0, a);
    PUT(maybe, 1, b);
    SET_INT(maybe, 2, 0);
    MAP(queue, b, CL_MAP_WRITE);
    GO(queue, maybe, 1);
}
