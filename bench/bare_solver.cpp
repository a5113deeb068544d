// bench-bare-solver cpu|gpu KERNEL SIDE LAUNCHES [changing] [waiting]
//
// An ordinary OpenCL program that launches one kernel of solver.cl over and over. It prints the
// seconds from the end of its first launch to the end of its last.

#include "embedded/solverSource.h"
#include "first_device.h"
#include "solver_steps.h"

#include <chrono>
#include <iostream>

namespace {

void solve(const cl::Device& device, const SolverSteps& steps)
{
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Program program(context, std::string(clyde::embedded::solverSource));
    program.build(device, "");
    cl::Kernel kernel(program, steps.kernel.c_str());
    std::vector<int> indices = steps.order();
    const std::size_t bytes = indices.size() * sizeof(int);
    const cl::Buffer order(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, indices.data());
    const std::array<cl::Buffer, 2> fields{cl::Buffer(context, 0, bytes),
                                           cl::Buffer(context, 0, bytes)};
    for (const cl::Buffer& field : fields)
        queue.enqueueFillBuffer(field, 0.0F, 0, bytes);

    std::chrono::steady_clock::time_point start;
    for (int launch = 0; launch < steps.launches; ++launch) {
        const auto side = static_cast<std::size_t>(steps.sideAt(launch));
        kernel.setArg(0, fields.at(launch % 2));
        kernel.setArg(1, order);
        kernel.setArg(2, fields.at(1 - launch % 2));
        kernel.setArg(3, steps.sideAt(launch));
        kernel.setArg(4, SolverSteps::gainAt(launch));
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, {side, side},
                                   {SolverSteps::group, SolverSteps::group});
        if (steps.waits || launch % 1000 == 0)
            queue.finish();
        if (launch == 0)
            start = std::chrono::steady_clock::now();
    }
    queue.finish();
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
              << '\n';
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        const cl::Device device = firstDevice(words.at(0));
        solve(device, SolverSteps({words.begin() + 1, words.end()}));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
