/* small_host FILE COUNT LAUNCHES: runs the kernel `k` of FILE on COUNT ints, and prints the last. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv)
{
    static char text[4096];
    FILE* file = argc == 4 ? fopen(argv[1], "r") : NULL;
    if (file == NULL || fread(text, 1, sizeof text - 1, file) == 0)
        return 9;
    const char* strings[] = {"#define TWICE(x) (2 * (x))\n// The user's file follows.\n", text};
    const int count = atoi(argv[2]);
    int* values = calloc(count, sizeof(int));
    for (int i = 0; i < count; i++)
        values[i] = i;

    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 2, strings, NULL, NULL);
    clBuildProgram(program, 1, &device, "-Iinc -D NAME=<a.h>", NULL, NULL);
    cl_kernel kernel;
    if (clCreateKernelsInProgram(program, 1, &kernel, NULL) != CL_SUCCESS)
        return 8;
    clReleaseProgram(program);
    const size_t size = count * sizeof(int);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, values, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof count, &count);
    const size_t local = 8;
    const size_t global = (count + local - 1) / local * local;
    for (int turn = atoi(argv[3]); turn > 0; turn--)
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, values, 0, NULL, NULL);
    printf("last %d\n", values[count - 1]);
    return values[0];
}
