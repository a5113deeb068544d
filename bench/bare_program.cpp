// bench-bare-program cpu|gpu
//
// An ordinary OpenCL program, to be captured. It prints the microseconds that one tiny launch
// takes.

#include "first_device.h"

#include <algorithm>
#include <chrono>
#include <iostream>

namespace {

constexpr const char* kernelsText = R"(
kernel void multiply(global const float* a, global const float* b, global float* c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
})";

int runProgram(const std::string& type)
{
    const cl::Device device = firstDevice(type);
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Program program(context, kernelsText);
    program.build(device, "");
    cl::Kernel kernel(program, "multiply");
    const int n = 4;
    const auto side = static_cast<std::size_t>(n);
    std::vector<float> values(side * side, 0.5F);
    std::array<cl::Buffer, 3> buffers;
    for (cl::Buffer& buffer : buffers)
        buffer =
            cl::Buffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data());
    const auto launch = [&] {
        for (cl_uint i = 0; i < buffers.size(); ++i)
            kernel.setArg(i, buffers.at(i));
        kernel.setArg(3, n);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, {side, side}, {4, 4});
    };

    launch();
    queue.enqueueReadBuffer(buffers[2], CL_TRUE, 0, sizeof(float), values.data());
    std::vector<double> times(1001);
    for (double& time : times) {
        constexpr int batch = 50;
        const auto start = std::chrono::steady_clock::now();
        for (int turn = 0; turn < batch; ++turn)
            launch();
        queue.finish();
        time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                   .count() /
               batch;
    }
    std::ranges::sort(times);
    std::cout << times[times.size() / 2] << '\n';
    return values[0] == 0.25F * static_cast<float>(n) ? 0 : 1;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return argc == 2 ? runProgram(argv[1]) : 2;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
