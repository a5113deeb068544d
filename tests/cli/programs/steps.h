/* Short ways to say what the tests' programs do. Any call that fails ends the program with 99. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MUST(call) must(call, __LINE__)
#define SET(kernel, index, value) MUST(clSetKernelArg(kernel, index, sizeof(value), &(value)))
#define SET_INT(kernel, index, value) MUST(clSetKernelArg(kernel, index, 4, &(int){value}))
/* A local size of 0 leaves it to the driver. */
#define TRY(queue, kernel, global, local, ...)                                                     \
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){global},                              \
                           (local) ? &(size_t){local} : NULL, __VA_ARGS__)
#define RUN(kernel, global, local) MUST(TRY(queue, kernel, global, local, 0, NULL, NULL))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;

static void must(cl_int result, int line)
{
    if (result == CL_SUCCESS)
        return;
    fprintf(stderr, "line %d: error %d\n", line, result);
    exit(99);
}

static void start(cl_device_type type)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    MUST(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count && device == NULL; i++)
        clGetDeviceIDs(platforms[i], type, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    MUST(status);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
}

static cl_program build(const char* source, const char* options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    MUST(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static cl_kernel kernel_of(cl_program program, const char* name)
{
    cl_kernel kernel = clCreateKernel(program, name, &status);
    MUST(status);
    return kernel;
}

/* It holds 0, 1, 2, ... */
static cl_mem counting(int count)
{
    int* values = malloc(count * sizeof(int));
    for (int i = 0; i < count; i++)
        values[i] = i;
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(int), values, &status);
    MUST(status);
    free(values);
    return buffer;
}

static cl_mem unset(int count)
{
    return clCreateBuffer(context, 0, count * sizeof(int), NULL, NULL);
}

static cl_mem part_of(cl_mem whole, int first, int count)
{
    const cl_buffer_region region = {first * sizeof(int), count * sizeof(int)};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    MUST(status);
    return part;
}

static int element(cl_mem buffer, int index)
{
    int value = 0;
    MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, 0,
                             NULL, NULL));
    return value;
}
