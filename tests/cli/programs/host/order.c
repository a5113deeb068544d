#include "cases.h"

#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

CASE(long_after_it_has_run) /* error unordered: bytes 0 to 3 .*`add` \(through `a`\) writes it, and `clEnqueueReadBuffer` reads */
{
    cl_mem a = for_add();
    GO(queue, add, 8); /* NOTE */
    fixed ? clFinish(queue) : clFlush(queue);
    usleep(200000);
    READ(new_queue(0), a, CL_TRUE, 0, 1, values, ALONE); /* FAULT */
}

CASE(in_a_queue_that_is_out_of_order) /* error unordered: `clEnqueueWriteBuffer` writes it, and launch 2 of `add` */
{
    cl_command_queue loose = new_queue(OUT_OF_ORDER);
    WRITE(loose, for_add(), CL_FALSE, 0, 64, values, ALONE); /* NOTE */
    fixed ? clEnqueueBarrierWithWaitList(loose, ALONE) : clEnqueueMarkerWithWaitList(loose, ALONE);
    GO(loose, add, 8); /* FAULT */
    clFinish(loose);
}

CASE(sub_buffers_that_overlap) /* error unordered: bytes 4096 to 8191 */
{
    cl_mem whole = counting(4096), a = part_of(whole, 0, 2048), b = part_of(whole, fixed ? 2048 : 1024, 2048);
    cl_command_queue other = new_queue(0);
    SET_INT(add, 1, 0);
    PUT(add, 0, a);
    GO(queue, add, 2048); /* NOTE */
    PUT(add, 0, b);
    GO(other, add, 2048); /* FAULT */
    clFinish(other);
}

CASE(halves_of_one_buffer) /* error unordered: bytes 252 to 255 */
{
    for_add();
    cl_command_queue other = new_queue(0);
    GO(queue, add, 64); /* NOTE */
    SET_INT(add, 1, fixed ? 64 : 63);
    GO(other, add, 64); /* FAULT */
    clFinish(other);
}

CASE(a_late_launch_reaches_too_far) /* error unordered: launch 602 of `add` */
{
    for_add();
    cl_command_queue other = new_queue(0);
    for (int turn = 0; turn <= 300; turn++) {
        SET_INT(add, 1, 0);
        GO(queue, add, turn == 300 && !fixed ? 65 : 1 + turn % 64); /* NOTE */
        SET_INT(add, 1, 64);
        GO(other, add, 64); /* FAULT */
        clFinish(queue);
        clFinish(other);
    }
}

CASE(every_other_element) /* error unordered: bytes 16 to 19 */
{
    cl_kernel every = kernel_of(program, "every");
    cl_mem a = counting(256);
    cl_command_queue other = new_queue(0);
    PUT(every, 0, a);
    SET_INT(every, 1, 0);
    SET_INT(every, 2, 2);
    GO(queue, every, 64);
    SET_INT(every, 1, 1);
    SET_INT(every, 2, fixed ? 2 : 3);
    GO(other, every, 64); /* FAULT */
    clFinish(other);
}

CASE(left_and_right_of_a_picture) /* error unordered: bytes 28 to 31 */
{
    cl_kernel tile = kernel_of(program, "tile");
    cl_mem a = counting(128);
    cl_command_queue other = new_queue(0);
    PUT(tile, 0, a);
    SET_INT(tile, 1, 0);
    SET_INT(tile, 2, 8);
    GO(queue, tile, 16);
    SET_INT(tile, 1, fixed ? 8 : 7);
    SET_INT(tile, 2, 16);
    GO(other, tile, 16); /* FAULT */
    clFinish(other);
}

CASE(as_the_data_decides) /* error unordered: bytes 36 to 39 */
{
    cl_kernel scatter = kernel_of(program, "scatter");
    cl_mem a = counting(64);
    cl_command_queue queues[] = {queue, new_queue(0)};
    int places[2][4] = {{9, 2, 40, 7}, {8, 3, fixed ? 41 : 9, 63}};
    PUT(scatter, 0, a);
    for (int i = 0; i < 2; i++) {
        cl_mem to = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, places[i], NULL);
        PUT(scatter, 1, to);
        GO(queues[i], scatter, 4); /* FAULT */
    }
    clFinish(queues[1]);
}

CASE(rows_of_one_image) /* error unordered: pixels 4 to 7 of one image */
{
    cl_kernel paint = kernel_of(program, "paint");
    cl_mem out = image(0, CL_RGBA, 4);
    cl_command_queue other = new_queue(0);
    PUT(paint, 0, out);
    SET_INT(paint, 1, 1);
    GO(queue, paint, 4); /* NOTE */
    const size_t origin[3] = {0, fixed ? 2 : 1}, region[3] = {4, 2, 1};
    clEnqueueReadImage(other, out, CL_TRUE, origin, region, 0, 0, values, ALONE); /* FAULT */
}

CASE(rectangles) /* error unordered: bytes 28 to 31 */
{
    cl_mem a = counting(128);
    const size_t zero[3] = {0}, right[3] = {fixed ? 32 : 28}, region[3] = {32, 8, 1};
    clEnqueueWriteBufferRect(queue, a, CL_FALSE, zero, zero, region, 64, 0, 0, 0, values, ALONE);
    clEnqueueReadBufferRect(new_queue(0), a, CL_TRUE, right, zero, region, 64, 0, 0, 0, values + 128, ALONE); /* FAULT */
}

CASE(a_map) /* error unordered: `clEnqueueMapBuffer` reads */
{
    cl_mem a = for_add();
    GO(queue, add, 8); /* NOTE */
    MAP(fixed ? queue : new_queue(0), a, CL_MAP_READ); /* FAULT */
}

CASE(an_unmap) /* error unordered: `clEnqueueUnmapMemObject` writes */
{
    cl_mem a = for_add();
    cl_command_queue other = new_queue(0);
    cl_event unmapped;
    clEnqueueUnmapMemObject(other, a, MAP(other, a, CL_MAP_WRITE), 0, NULL, &unmapped); /* NOTE */
    clFlush(other);
    TRY(queue, add, 8, 0, fixed, fixed ? &unmapped : NULL, NULL); /* FAULT */
}

CASE(through_the_memory_of_the_host) /* error unordered: on host memory */
{
    cl_command_queue other = new_queue(0);
    READ(queue, counting(64), fixed, 0, 64, values, ALONE); /* NOTE */
    WRITE(other, counting(64), CL_TRUE, 0, 64, values, ALONE); /* FAULT */
}

CASE(a_user_event_set_too_early) /* error unordered: launch 2 of `add` */
{
    cl_mem a = for_add();
    cl_command_queue other = new_queue(0);
    cl_event gate = clCreateUserEvent(context, NULL);
    GO(queue, add, 8); /* NOTE */
    READ(other, a, CL_FALSE, 0, 1, values, 1, &gate, NULL); /* FAULT */
    if (fixed)
        clFinish(queue);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(other);
}

CASE(a_user_event_puts_the_earlier_one_last) /* fine */
{
    cl_mem a = for_add();
    cl_event gate = clCreateUserEvent(context, NULL);
    TRY(queue, add, 8, 0, 1, &gate, NULL);
    WRITE(new_queue(0), a, CL_TRUE, 0, 64, values, ALONE);
    clSetUserEventStatus(gate, CL_COMPLETE);
}

static void* launch_and_wait(void* other)
{
    GO(other, add, 8);
    clFinish(other);
    return NULL;
}

CASE(another_thread_has_waited) /* fine */
{
    cl_mem a = for_add();
    pthread_t thread;
    pthread_create(&thread, NULL, launch_and_wait, new_queue(0));
    pthread_join(thread, NULL);
    element(a, 0);
}

CASE(both_only_read) /* fine */
{
    cl_kernel copy = kernel_of(program, "copy");
    cl_mem in = counting(64), out = counting(64);
    PUT(copy, 0, in);
    PUT(copy, 1, out);
    GO(queue, copy, 64);
    READ(new_queue(0), in, CL_TRUE, 0, 64, values, ALONE);
}
