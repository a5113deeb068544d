#include "runtime/worker.h"

#include "model/text.h"
#include "os/system.h"
#include "protocol/codec.h"
#include "runtime/buffer_store.h"
#include "runtime/check_memory.h"
#include "runtime/device_query.h"
#include "runtime/error_names.h"
#include "runtime/program_cache.h"

#include <algorithm>
#include <fmt/core.h>
#include <semaphore>

namespace clyde::runtime {
namespace {

cl::NDRange toRange(const Size3& size, unsigned dimensions)
{
    if (dimensions == 1)
        return {size[0]};
    return dimensions == 2 ? cl::NDRange(size[0], size[1]) : cl::NDRange(size[0], size[1], size[2]);
}

cl::Sampler makeSampler(const cl::Context& context, std::uint64_t flags)
{
    // CL_ADDRESS_NONE and the modes after it are numbered in the order of OpenCL C's flags.
    const auto mode = static_cast<cl_addressing_mode>((flags & sampler::addressMask) / 2);
    const cl_filter_mode filter =
        (flags & sampler::linear) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    return {context, (flags & sampler::normalized) != 0 ? cl_bool{CL_TRUE} : cl_bool{CL_FALSE},
            CL_ADDRESS_NONE + mode, filter};
}

void waitUntilRunning(cl::Event& event)
{
    static std::counting_semaphore<> started(0);
    event.setCallback(CL_RUNNING, [](cl_event, cl_int, void*) { started.release(); });
    while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING)
        static_cast<void>(started.try_acquire_for(std::chrono::milliseconds(5)));
}

class DeviceWorker {
public:
    DeviceWorker(const cl::Device& device, os::Channel& channel)
        : channel_(channel), device_(device), programs_(device_), buffers_(device_),
          checkMemory_(device_, buffers_)
    {
        // A simulator's progress is told by what its kernel prints.
        if (device_.driver.isSimulator)
            static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
    }

    void handle(const protocol::ProbeMacros& request)
    {
        protocol::sendReply(channel_, protocol::ProbedMacros{programs_.probeMacros(request)});
    }

    void handle(const protocol::ListImageFormats& /*request*/)
    {
        protocol::sendReply(channel_, imageFormatsOf(device_.context));
    }

    void handle(const protocol::Build& request)
    {
        // Once for each run, which starts with a build, rather than between its timed launches.
        buffers_.dropDamagedInputs();
        protocol::sendReply(channel_, programs_.build(request));
    }

    void handle(const protocol::DescribeProgram& request)
    {
        protocol::sendReply(channel_, programs_.describe(request));
    }

    void handle(const protocol::SetBuffers& request)
    {
        protocol::sendReply(channel_, protocol::MissingContents{buffers_.set(request)});
    }

    void handle(const protocol::Upload& request) { buffers_.upload(request.buffer, channel_); }

    void handle(const protocol::ResetBuffers& request)
    {
        programs_.resetVariables();
        checkMemory_.dropKept();
        protocol::sendReply(channel_, protocol::Transferred{buffers_.reset(request.skipped)});
    }

    void handle(const protocol::Download& request) { buffers_.download(request.buffer, channel_); }

    void handle(const protocol::RunKernel& request)
    {
        cl::Kernel& kernel = programs_.kernelFor(request);
        protocol::Ran ran;
        if (!request.isGuarded)
            buffers_.expectDamage();
        checkMemory_.prepare(request);
        const std::vector<cl::Sampler> samplers = setArguments(kernel, request);

        const NDRange& range = request.range;
        // The user's own text gets the driver as it is.
        std::optional<os::TemporaryVariable> setting;
        if (request.logHeaderWords > 0 && !device_.driver.unsoundOptimisation.empty())
            setting.emplace(device_.driver.unsoundOptimisation, "0");
        std::vector<cl::Event> events;
        for (std::uint64_t turn = 0; turn < request.repeat; ++turn) {
            checkMemory_.clearBeforeLaunch(events);
            device_.queue.enqueueNDRangeKernel(kernel, toRange(range.offset, range.dimensions),
                                               toRange(range.global, range.dimensions),
                                               range.local ? toRange(*range.local, range.dimensions)
                                                           : cl::NullRange,
                                               nullptr, &events.emplace_back());
            if (turn == 0)
                announceStart(events.back());
            if (events.size() >= 256 || turn + 1 == request.repeat) {
                device_.queue.finish();
                if (ran.times.ended == 0)
                    ran.times = timesOf(events.front());
                ran.times.ended = timesOf(events.back()).ended;
                for (const cl::Event& event : std::exchange(events, {}))
                    ran.kernelMs += millisecondsOf(event);
            }
        }
        static_cast<void>(std::fflush(stdout));

        checkMemory_.reply(request, ran, channel_);
    }

private:
    void announceStart(cl::Event& first)
    {
        if (device_.driver.compilesAtFirstLaunch) {
            device_.queue.flush();
            waitUntilRunning(first);
        }
        protocol::sendReply(channel_, protocol::Done());
    }

    std::vector<cl::Sampler> setArguments(cl::Kernel& kernel, const protocol::RunKernel& request)
    {
        using Kind = protocol::KernelArgument::Kind;
        std::vector<cl::Sampler> samplers;
        for (cl_uint i = 0; i < request.arguments.size(); ++i) {
            const protocol::KernelArgument& argument = request.arguments[i];
            if (argument.kind == Kind::Value)
                kernel.setArg(i, argument.value.size(), argument.value.data());
            else if (argument.kind == Kind::Buffer)
                kernel.setArg(i, buffers_.memory(argument.number));
            else if (argument.kind == Kind::Local)
                kernel.setArg(i, cl::Local(argument.number));
            else if (argument.kind == Kind::Sampler)
                kernel.setArg(i,
                              samplers.emplace_back(makeSampler(device_.context, argument.number)));
            else
                kernel.setArg(i, argument.kind == Kind::Null ? cl::Buffer()
                                                             : checkMemory_.bufferFor(argument));
        }
        return samplers;
    }

    os::Channel& channel_;
    OpenedDevice device_;
    ProgramCache programs_;
    BufferStore buffers_;
    CheckMemory checkMemory_;
};

} // namespace

void serveWorker(os::Channel& channel)
{
    std::optional<DeviceWorker> worker;
    protocol::serve<protocol::WorkerRequest>(
        channel, [&]<typename Request>(const Request& request) {
            try {
                if constexpr (std::is_same_v<Request, protocol::ListDevices>) {
                    protocol::sendReply(channel, listDevices());
                } else if constexpr (std::is_same_v<Request, protocol::OpenDevice>) {
                    worker.emplace(findDevice(request.platform, request.device), channel);
                    protocol::sendReply(channel, protocol::Done());
                } else if (worker) {
                    worker->handle(request);
                } else {
                    throw std::logic_error("no device is open");
                }
            } catch (const cl::Error& error) {
                throw Refusal(Finding{.kind = FindingKind::Launch,
                                      .message = fmt::format("{} failed with {}", error.what(),
                                                             describeError(error.err()))});
            }
        });
}

} // namespace clyde::runtime
