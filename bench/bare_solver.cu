// bare_solver.cpp in CUDA, for compute-sanitizer. It takes the same words, but for the device.

#include "solver_steps.h"

#include <chrono>
#include <iostream>

#define __kernel __global__
#define __global
#define get_global_id(axis) (axis == 0 ? blockIdx.x * blockDim.x + threadIdx.x : blockIdx.y * blockDim.y + threadIdx.y)
#include "solver.cl"

int main(int argc, char** argv)
{
    const SolverSteps steps({argv + 1, argv + argc});
    const auto kernel = steps.kernel == "smooth" ? smooth : (steps.kernel == "gather" ? gather : multiply);
    const std::vector<int> indices = steps.order();
    const std::size_t bytes = indices.size() * sizeof(int);
    int* order = nullptr;
    float* fields[2] = {};
    cudaMalloc(&order, bytes);
    cudaMemcpy(order, indices.data(), bytes, cudaMemcpyHostToDevice);
    for (float*& field : fields) {
        cudaMalloc(&field, bytes);
        cudaMemset(field, 0, bytes);
    }

    std::chrono::steady_clock::time_point start;
    for (int launch = 0; launch < steps.launches; ++launch) {
        const int side = steps.sideAt(launch), groups = side / steps.group;
        kernel<<<dim3(groups, groups), dim3(steps.group, steps.group)>>>(
            fields[launch % 2], order, fields[1 - launch % 2], side, steps.gainAt(launch));
        if (steps.waits || launch % 1000 == 0)
            cudaDeviceSynchronize();
        if (launch == 0)
            start = std::chrono::steady_clock::now();
    }
    const cudaError_t status = cudaDeviceSynchronize();
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
    return status == cudaSuccess ? 0 : 1;
}
