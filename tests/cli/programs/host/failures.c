#include "cases.h"

CASE(write_past_the_end) /* error api: asks for 516 bytes from byte 0, and the buffer has 512 */
{
    cl_mem a = for_add();
    WRITE(queue, a, CL_TRUE, 0, fixed ? 128 : 129, values, ALONE); /* FAULT */
    GO(queue, add, 8); /* NOTE */
    WRITE(queue, a, CL_TRUE, 0, 128, values, ALONE);
}

CASE(read_past_the_end) /* error api: CL_INVALID_VALUE: it asks for 8 bytes from byte 252 */
{
    READ(queue, counting(64), CL_TRUE, 63, fixed ? 1 : 2, values, ALONE); /* FAULT */
}

CASE(read_too_much_and_then_less) /* fine */
{
    cl_mem a = counting(64);
    for (int count = 256; READ(queue, a, CL_TRUE, 0, count, values, ALONE) != CL_SUCCESS;)
        count /= 2;
}

CASE(copy_onto_itself) /* error api: the source, from 0, overlaps the destination, from 16 */
{
    cl_mem a = counting(64);
    clEnqueueCopyBuffer(queue, a, a, 0, fixed ? 32 : 16, 32, ALONE); /* FAULT */
}

CASE(fill_in_elements) /* error api: its size, 10, are not both multiples of the pattern's 4 */
{
    clEnqueueFillBuffer(queue, counting(64), values, 4, 0, fixed ? 40 : 10, ALONE); /* FAULT */
}

CASE(region_outside_the_image) /* error api: region is \(16, 4, 1\) pixels.* the image has \(4, 4, 1\) */
{
    const size_t origin[3] = {0}, region[3] = {fixed ? 4 : 16, 4, 1};
    clEnqueueReadImage(queue, image(0, CL_RGBA, 4), CL_TRUE, origin, region, 0, 0, values, ALONE); /* FAULT */
}

CASE(region_with_no_depth) /* error api: its region is \(4, 4, 0\) */
{
    const size_t origin[3] = {0}, region[3] = {4, 4, fixed};
    clEnqueueWriteImage(queue, image(0, CL_RGBA, 4), CL_TRUE, origin, region, 0, 0, values, ALONE); /* FAULT */
}

CASE(count_with_no_wait_list) /* error api: its wait list is null */
{
    READ(queue, counting(64), CL_TRUE, 0, 1, values, !fixed, NULL, NULL); /* FAULT */
}

CASE(read_against_the_flags) /* error api: the host reads a buffer that is `CL_MEM_HOST_WRITE_ONLY` */
{
    cl_mem a = clCreateBuffer(context, fixed ? 0 : CL_MEM_HOST_WRITE_ONLY, 256, NULL, NULL); /* NOTE */
    READ(queue, a, CL_TRUE, 0, 1, values, ALONE); /* FAULT */
}

CASE(map_against_the_flags) /* error api: the host writes a buffer that is `CL_MEM_HOST_NO_ACCESS` */
{
    MAP(queue, clCreateBuffer(context, fixed ? 0 : CL_MEM_HOST_NO_ACCESS, 256, NULL, NULL), CL_MAP_WRITE); /* FAULT */
}

CASE(local_size_does_not_divide) /* error api: CL_INVALID_WORK_GROUP_SIZE: for `add`.* 100 */
{
    cl_mem a = for_add();
    TRY(queue, add, 100, fixed ? 4 : 8, ALONE); /* FAULT */
    element(a, 0);
}

CASE(local_size_too_large) /* error api: for `add`, .*1048576 */
{
    cl_mem a = for_add();
    TRY(queue, add, fixed ? 8 : 1 << 20, fixed ? 8 : 1 << 20, ALONE); /* FAULT */
    element(a, 0);
}

CASE(local_sizes_tried_downwards) /* fine */
{
    cl_mem a = for_add();
    for (size_t local = 1 << 20; TRY(queue, add, 128, local, ALONE) != CL_SUCCESS;)
        local /= 2;
    element(a, 0);
}

CASE(local_sizes_tried_upwards) /* fine */
{
    cl_mem a = for_add();
    for (size_t local = 4; TRY(queue, add, 16, local, ALONE) == CL_SUCCESS;)
        local *= 2;
    element(a, 0);
}

CASE(four_dimensions) /* error api: `work_dim` is 4 */
{
    for_add();
    clEnqueueNDRangeKernel(queue, add, fixed ? 1 : 4, NULL, (size_t[]){8, 1, 1, 1}, NULL, ALONE); /* FAULT */
}

CASE(event_of_a_failed_launch) /* error api: `work_dim` is 0 */
{
    for_add();
    cl_event event = NULL;
    clEnqueueNDRangeKernel(queue, add, fixed, NULL, &(size_t){8}, NULL, 0, NULL, &event); /* FAULT */
    clWaitForEvents(1, &event); /* NOTE */
}

CASE(data_with_no_flag) /* error api: `host_ptr` is given, and `flags` does not say */
{
    cl_mem a = clCreateBuffer(context, fixed ? CL_MEM_COPY_HOST_PTR : 0, 256, values, NULL); /* FAULT */
    READ(queue, a, CL_TRUE, 0, 1, values, ALONE); /* NOTE */
}

CASE(flags_that_exclude_each_other) /* error api: `CL_MEM_WRITE_ONLY` and `CL_MEM_READ_ONLY` exclude */
{
    cl_mem a = clCreateBuffer(context, fixed ? 0 : CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 256, NULL, NULL); /* FAULT */
    WRITE(queue, a, CL_TRUE, 0, 1, values, ALONE);
}

CASE(buffer_too_large) /* error api: the largest buffer of the device has */
{
    cl_mem a = clCreateBuffer(context, 0, fixed ? 256 : (size_t)1 << 50, NULL, NULL); /* FAULT */
    PUT(add, 0, a);
    SET_INT(add, 1, 0);
    GO(queue, add, 8);
}

CASE(buffer_sizes_tried_and_a_null_argument) /* fine */
{
    cl_mem a = NULL, none = NULL;
    for (size_t size = (size_t)1 << 50; !a || WRITE(queue, a, CL_TRUE, 0, 1, values, ALONE); size >>= 40)
        a = clCreateBuffer(context, 0, size, NULL, NULL);
    cl_kernel maybe = kernel_of(program, "maybe");
    PUT(maybe, 0, a);
    PUT(maybe, 1, none);
    SET_INT(maybe, 2, 0);
    GO(queue, maybe, 1);
    clReleaseMemObject(none);
}

CASE(sub_buffer_outside) /* error api: its region is 512 bytes from byte 0, and the buffer has 256 */
{
    const cl_buffer_region region = {0, fixed ? 128 : 512};
    cl_mem part = clCreateSubBuffer(counting(64), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL); /* FAULT */
    READ(queue, part, CL_TRUE, 0, 1, values, ALONE);
}

CASE(image_too_wide) /* error api: `image_width` is 16777216, and the device allows */
{
    cl_kernel paint = kernel_of(program, "paint");
    cl_mem out = image(0, CL_RGBA, fixed ? 4 : 1 << 24); /* FAULT */
    PUT(paint, 0, out);
    SET_INT(paint, 1, 0);
    GO(queue, paint, 4);
}

CASE(image_format_missing) /* error api: no image format with the order .* and the type float */
{
    const size_t origin[3] = {0}, region[3] = {1, 1, 1};
    cl_mem picture = image(0, fixed ? CL_RGBA : CL_RGB, 4); /* FAULT */
    clEnqueueReadImage(queue, picture, CL_TRUE, origin, region, 0, 0, values, ALONE);
}

CASE(build_error) /* error api: CL_BUILD_PROGRAM_FAILURE: line 2: .*undeclared identifier 'b' */
{
    const char* text = fixed ? "kernel void k(global int* a)\n{ a[0] = 1; }" : "kernel void k(global int* a)\n{ a[0] = b; }";
    cl_program made = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    clBuildProgram(made, 1, &device, "", NULL, NULL); /* FAULT */
    cl_kernel k = clCreateKernel(made, "k", NULL); /* NOTE */
    cl_mem a = counting(4);
    PUT(k, 0, a);
    GO(queue, k, 1);
}

CASE(options_tried) /* fine */
{
    cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(made, 1, &device, "-cl-no-such-thing", NULL, NULL) != CL_SUCCESS)
        made = build(source, "");
    kernel_of(made, "add");
}

CASE(kernel_misspelt) /* error api: no kernel `scael`.*Did you mean `scale` */
{
    cl_kernel k = clCreateKernel(program, fixed ? "scale" : "scael", NULL); /* FAULT */
    PUT(k, 1, (float){2}); /* NOTE */
}

CASE(failure_that_is_noticed) /* warning api: `size` is 0.*ended with exit status 3 */
{
    if (clCreateBuffer(context, 0, fixed ? 4 : 0, NULL, NULL) == NULL) /* FAULT */
        exit(3);
}

CASE(failure_and_a_crash) /* error api: asks for 64 bytes from byte 0, and the buffer has 16.*Segmentation */
{
    *(volatile int*)MAP(queue, counting(fixed ? 16 : 4), CL_MAP_WRITE) = 1; /* FAULT */
}
