#include "cases.h"

CASE(buffer_after_its_release) /* error api: `clEnqueueReadBuffer`: the buffer has been released */
{
    cl_mem a = counting(64);
    if (fixed)
        clRetainMemObject(a);
    clReleaseMemObject(a); /* NOTE */
    counting(64);
    READ(queue, a, CL_TRUE, 0, 1, values, ALONE); /* FAULT */
}

CASE(large_buffer_after_its_release) /* error api: the buffer has been released */
{
    cl_mem a = unset(8 << 20);
    if (!fixed)
        clReleaseMemObject(a);
    WRITE(queue, a, CL_TRUE, 0, 1, values, ALONE); /* FAULT */
}

CASE(released_twice) /* error api: `clReleaseKernel`: the kernel has been released */
{
    clReleaseKernel(add); /* NOTE */
    if (!fixed)
        clReleaseKernel(add); /* FAULT */
}

CASE(event_after_its_release) /* error api: `clWaitForEvents`: the event has been released */
{
    for_add();
    cl_event event;
    TRY(queue, add, 8, 0, 0, NULL, &event);
    if (!fixed)
        clReleaseEvent(event);
    clWaitForEvents(1, &event); /* FAULT */
}

CASE(queue_after_its_release) /* error api: `clFinish`: the queue has been released */
{
    cl_command_queue other = new_queue(0);
    clFinish(other);
    if (!fixed)
        clReleaseCommandQueue(other);
    clFinish(other); /* FAULT */
}

CASE(queue_of_another_context) /* error api: the buffer belongs to another context than the queue */
{
    cl_context other = fixed ? context : clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    READ(clCreateCommandQueue(other, device, 0, NULL), counting(4), CL_TRUE, 0, 1, values, ALONE); /* FAULT */
}

static void ask(cl_event event, cl_int status, void* done)
{
    MUST(clRetainEvent(event));
    MUST(clReleaseEvent(event));
    __atomic_store_n((int*)done, 1, __ATOMIC_SEQ_CST);
}

CASE(kept_alive_by_others) /* fine */
{
    cl_mem whole = counting(64), part = part_of(whole, 0, 16);
    clReleaseMemObject(whole);
    clReleaseProgram(program);
    clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof whole, &whole, NULL);
    element(whole, 20);
    clGetKernelInfo(add, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    MUST(clRetainProgram(program));
    kernel_of(program, "copy");
    MUST(clReleaseProgram(program));

    cl_event event, gate = clCreateUserEvent(context, NULL);
    int done = 0;
    for_add();
    TRY(queue, add, 8, 0, 1, &gate, &event);
    clSetEventCallback(event, CL_COMPLETE, ask, &done);
    clReleaseEvent(event);
    clSetUserEventStatus(gate, CL_COMPLETE);
    while (!__atomic_load_n(&done, __ATOMIC_SEQ_CST))
        clFinish(queue);
}

CASE(built_again_with_its_kernels_released) /* fine */
{
    cl_program made = build("kernel void k() {}", "");
    clReleaseKernel(kernel_of(made, "k"));
    MUST(clBuildProgram(made, 0, NULL, "-DAGAIN", NULL, NULL));
}

CASE(changed_during_a_write) /* error api: does not block, and the host's memory is changed */
{
    WRITE(queue, counting(64), fixed, 0, 64, values, ALONE); /* FAULT */
    values[40] = 7;
}

CASE(staging_memory_used_again) /* error api: the host's memory is changed */
{
    cl_mem a = counting(64);
    for (int i = 0; i < 2; i++) {
        values[0] = i;
        WRITE(queue, a, CL_FALSE, i, 1, values, ALONE); /* FAULT */
        if (fixed)
            clFinish(queue);
    }
}

CASE(freed_during_a_write) /* error api: the host's memory is freed */
{
    int* data = calloc(1 << 20, sizeof(int));
    WRITE(queue, unset(1 << 20), CL_FALSE, 0, 1 << 19, data + 1000, ALONE); /* FAULT */
    if (fixed)
        clFinish(queue);
    free(data); /* NOTE */
}

CASE(freed_during_a_read) /* error api: `clEnqueueReadBuffer`.* the host's memory is freed */
{
    int* data = malloc(256);
    cl_event event;
    READ(queue, counting(64), CL_FALSE, 0, 64, data, 0, NULL, &event); /* FAULT */
    if (fixed)
        clWaitForEvents(1, &event);
    free(data); /* NOTE */
}

static void drop(cl_event event, cl_int status, void* data)
{
    free(data);
}

CASE(memory_that_opencl_changes_or_gives_back) /* fine */
{
    cl_mem a = for_add();
    cl_event event;
    WRITE(queue, a, CL_FALSE, 0, 128, values, ALONE);
    GO(queue, add, 128);
    READ(queue, a, CL_FALSE, 0, 128, values, ALONE);
    WRITE(queue, a, CL_FALSE, 0, 128, values, 0, NULL, &event);
    for (clFlush(queue), status = CL_QUEUED; status != CL_COMPLETE;)
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    values[0] = 5;
    int* data = calloc(128, sizeof(int));
    WRITE(queue, a, CL_FALSE, 0, 128, data, 0, NULL, &event);
    clSetEventCallback(event, CL_COMPLETE, drop, data);
}

CASE(buffers_pile_up) /* warning leak: 100 buffers that this call made .* 25,600 bytes */
{
    for (int i = 0; i < 100; i++) {
        cl_mem a = clCreateBuffer(context, 0, 256, NULL, NULL); /* FAULT */
        if (fixed)
            clReleaseMemObject(a);
    }
}

CASE(events_pile_up) /* warning leak: 50 events that this call made.*clReleaseEvent */
{
    for_add();
    for (int i = 0; i < 50; i++) {
        cl_event event;
        TRY(queue, add, 8, 0, 0, NULL, &event); /* FAULT */
        if (fixed)
            clReleaseEvent(event);
    }
}

static cl_mem kept[40];

__attribute__((destructor)) static void release_kept(void)
{
    for (int i = 0; i < 40 && kept[i] != NULL; i++)
        clReleaseMemObject(kept[i]);
}

CASE(few_kept_and_many_released_late) /* fine */
{
    for (int i = 0; i < 8; i++)
        unset(64);
    for (int i = 0; i < 40; i++)
        kept[i] = unset(64);
}
