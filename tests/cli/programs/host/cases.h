/* Each file here is one program with many cases: `./program NAME [fixed]`.

   A case's comment gives its finding's severity and kind, and a pattern for its message and advice.
   FAULT marks the finding's line, and NOTE each line that it must also point to. With `fixed` there
   must be no finding. A case whose comment is `fine` must have none as it is. */
#include "../steps.h"

static int fixed;
static cl_program program;
static cl_kernel add;
static int values[256];

static const char* source =
    "kernel void add(global int* a, int first) { a[first + get_global_id(0)] += 1; }\n"
    "kernel void copy(global const int* in, global int* out)\n"
    "{ out[get_global_id(0)] = in[get_global_id(0)]; }\n"
    "kernel void scale(global float* a, float gain) { a[get_global_id(0)] *= gain; }\n"
    "typedef struct { char tag; float4 at; } point;\n"
    "kernel void place(global float* a, point p) { a[0] = p.at.x; }\n"
    "kernel void stage(global int* a, local int* room) { room[0] = 1; a[0] = room[0]; }\n"
    "kernel void maybe(global int* a, global int* b, int both) { a[0] = 1; if (both) b[0] = 1; }\n"
    "kernel void every(global int* a, int first, int step) { a[first + get_global_id(0) * step] = "
    "1; }\n"
    "kernel void tile(global int* a, int left, int right)\n"
    "{ int x = get_global_id(0); if (x < left || x >= right) return;\n"
    "  for (int y = 0; y < 8; y++) a[y * 16 + x] = 1; }\n"
    "kernel void scatter(global int* a, global const int* to) { a[to[get_global_id(0)]] = 1; }\n"
    "kernel void flip(read_only image2d_t in, write_only image2d_t out)\n"
    "{ int x = get_global_id(0); write_imagef(out, (int2)(x, 0), read_imagef(in, (int2)(x, 1))); "
    "}\n"
    "kernel void paint(write_only image2d_t out, int row)\n"
    "{ write_imagef(out, (int2)(get_global_id(0), row), (float4)(1)); }\n";

static struct {
    const char* name;
    void (*run)(void);
} cases[128];
static int case_count;

#define CASE(title)                                                                                \
    static void title(void);                                                                       \
    __attribute__((constructor)) static void list_##title(void)                                    \
    {                                                                                              \
        cases[case_count].name = #title;                                                           \
        cases[case_count++].run = title;                                                           \
    }                                                                                              \
    static void title(void)

/* As many programs do, these ignore what they are told. */
#define PUT(kernel, index, value) clSetKernelArg(kernel, index, sizeof(value), &(value))
#define GO(queue, kernel, global) TRY(queue, kernel, global, 0, 0, NULL, NULL)
#define READ(queue, buffer, blocks, first, count, to, ...)                                         \
    clEnqueueReadBuffer(queue, buffer, blocks, (first)*4, (count)*4, to, __VA_ARGS__)
#define WRITE(queue, buffer, blocks, first, count, from, ...)                                      \
    clEnqueueWriteBuffer(queue, buffer, blocks, (first)*4, (count)*4, from, __VA_ARGS__)
#define MAP(queue, buffer, flags)                                                                  \
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, 64, 0, NULL, NULL, NULL)
#define ALONE 0, NULL, NULL

static cl_mem image(cl_mem_flags flags, cl_channel_order order, size_t width)
{
    const cl_image_format format = {order, CL_FLOAT};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, 4};
    return clCreateImage(context, flags, &format, &shape, NULL, NULL);
}

static cl_command_queue new_queue(cl_command_queue_properties flags)
{
    cl_command_queue made = clCreateCommandQueue(context, device, flags, &status);
    if (status == CL_INVALID_QUEUE_PROPERTIES || status == CL_INVALID_VALUE)
        exit(77);
    return made;
}

static cl_mem for_add(void)
{
    cl_mem a = counting(128);
    SET(add, 0, a);
    SET_INT(add, 1, 0);
    return a;
}

int main(int argc, char** argv)
{
    start(DEVICE_TYPE);
    program = build(source, "");
    add = kernel_of(program, "add");
    fixed = argc > 2;
    /* So that something has been checked, whatever the case does. */
    cl_kernel first = kernel_of(program, "add");
    cl_mem a = counting(64);
    SET(first, 0, a);
    SET_INT(first, 1, 0);
    RUN(first, 64, 0);
    clFinish(queue);
    for (int i = 0; i < case_count; i++)
        if (strcmp(cases[i].name, argv[1]) == 0)
            cases[i].run();
    clFinish(queue);
}
