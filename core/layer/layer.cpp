#include "layer.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace clyde::layer {

Event own(cl_event event)
{
    return event == nullptr ? nullptr : Event(event, driver.clReleaseEvent);
}

Memory own(cl_mem memory)
{
    return memory == nullptr ? nullptr : Memory(memory, driver.clReleaseMemObject);
}

Program own(cl_program program)
{
    return program == nullptr ? nullptr : Program(program, driver.clReleaseProgram);
}

Kernel own(cl_kernel kernel)
{
    return kernel == nullptr ? nullptr : Kernel(kernel, driver.clReleaseKernel);
}

std::vector<cl_device_id> devicesOf(cl_context context)
{
    std::size_t size = 0;
    driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, nullptr, &size);
    std::vector<cl_device_id> devices(size / sizeof(void*));
    driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, size, devices.data(), nullptr);
    return devices;
}

void WaitList::add(Event event)
{
    if (!event || !isValid())
        return;
    if (all_.empty())
        all_.assign(events_, events_ + count_);
    all_.push_back(event.get());
    added_.push_back(std::move(event));
}

std::string hashOf(std::string_view bytes)
{
    if (bytes.empty() ||
        (bytes.front() == 0 && bytes.substr(1) == bytes.substr(0, bytes.size() - 1)))
        return {};
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::uint64_t hashOfBytes(std::string_view bytes, bool isSampled, std::uint64_t seed)
{
    constexpr std::size_t samples = 64;
    constexpr std::size_t sampleSize = 64;
    if (!isSampled || bytes.size() <= samples * sampleSize)
        return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
    for (std::size_t i = 0; i < samples; ++i)
        seed = XXH3_64bits_withSeed(&bytes[(bytes.size() - sampleSize) * i / (samples - 1)],
                                    sampleSize, seed);
    return seed;
}

} // namespace clyde::layer
