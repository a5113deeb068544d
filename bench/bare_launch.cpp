// bench-bare-launch FILE.cl gpu|cpu KERNEL S
//
// One of bench.cl's launches in plain CLHPP, with none of Clyde's code: prints the median
// milliseconds of 41 launches, which `clyde profile` is held against.

#include "first_device.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

namespace {

double medianTime(const std::vector<std::string>& words)
{
    const cl::Device device = firstDevice(words.at(1));
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
    std::ostringstream source;
    source << "#define assert(x)\n" << std::ifstream(words.at(0)).rdbuf();
    const cl::Program program(context, source.str());
    program.build(device, "");
    const std::string& name = words.at(2);
    cl::Kernel kernel(program, name.c_str());

    const std::size_t side = std::stoul(words.at(3));
    const bool isSquare = name == "stencil" || name == "matmul";
    std::vector<float> values(name == "nbody" ? side : side * side);
    std::mt19937 random(side);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution<float>()(random); });
    std::vector<cl::Buffer> buffers;
    const cl_uint arguments = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    for (cl_uint i = 0; i < arguments; ++i) {
        if (i + 1 == arguments && (isSquare || name == "nbody"))
            kernel.setArg(i, static_cast<cl_int>(side));
        else
            kernel.setArg(i, buffers.emplace_back(context, CL_MEM_COPY_HOST_PTR,
                                                  values.size() * sizeof(float), values.data()));
    }

    std::vector<double> times;
    for (int turn = 0; turn < 51; ++turn) {
        cl::Event event;
        queue.enqueueNDRangeKernel(
            kernel, cl::NullRange, isSquare ? cl::NDRange(side, side) : cl::NDRange(values.size()),
            isSquare ? cl::NDRange(16, 16) : cl::NDRange(256), nullptr, &event);
        event.wait();
        if (turn >= 10)
            times.push_back(
                static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                    event.getProfilingInfo<CL_PROFILING_COMMAND_START>()) /
                1e6);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

int main(int argc, char** argv)
{
    try {
        std::cout << medianTime({argv + 1, argv + argc}) << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "bench-bare-launch: " << error.what() << '\n';
        return 2;
    }
}
