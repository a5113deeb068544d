#include "runtime/kernel_runner.h"

#include "os/system.h"
#include "protocol/codec.h"

#include <algorithm>
#include <semaphore>

namespace clyde::runtime {
namespace {

cl::NDRange toRange(const Size3& size, unsigned dimensions)
{
    if (dimensions == 1)
        return {size[0]};
    return dimensions == 2 ? cl::NDRange(size[0], size[1]) : cl::NDRange(size[0], size[1], size[2]);
}

void waitUntilRunning(cl::Event& event)
{
    static std::counting_semaphore<> started(0);
    event.setCallback(CL_RUNNING, [](cl_event, cl_int, void*) { started.release(); });
    while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING)
        static_cast<void>(started.try_acquire_for(std::chrono::milliseconds(5)));
}

/// How long the last of these commands waited, though it was its turn.
double waitOfLast(std::span<const cl::Event> events)
{
    const CommandTimes last = timesOf(events.back());
    const std::uint64_t before = events.size() > 1 ? timesOf(events.last(2)[0]).ended : 0;
    return millisecondsOf({.started = std::max(last.queued, before), .ended = last.started});
}

/// While it lives, the driver compiles rewritten kernels soundly. The user's own text gets the
/// driver as it is.
std::optional<os::TemporaryVariable> driverSettingFor(const protocol::RunKernel& request,
                                                      const DriverTraits& driver)
{
    if (request.logHeaderWords == 0 || driver.unsoundOptimisation.empty())
        return std::nullopt;
    return std::make_optional<os::TemporaryVariable>(driver.unsoundOptimisation, "0");
}

/// Gives the changing arguments their next values, and returns the rest of them.
std::span<const std::uint8_t> takeValues(protocol::RunFrames& request,
                                         std::span<const std::uint8_t> values)
{
    for (const auto& [step, index] : request.changing) {
        std::vector<std::uint8_t>& value = request.steps.at(step).arguments.at(index).value;
        if (values.size() < value.size())
            throw std::logic_error("a frame has no value for an argument");
        std::copy_n(values.begin(), value.size(), value.begin());
        values = values.subspan(value.size());
    }
    return values;
}

} // namespace

const cl::Sampler& KernelRunner::samplerFor(std::uint64_t flags)
{
    // CL_ADDRESS_NONE and the modes after it are numbered in the order of OpenCL C's flags.
    const auto mode = static_cast<cl_addressing_mode>((flags & sampler::addressMask) / 2);
    const cl_filter_mode filter =
        (flags & sampler::linear) != 0 ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    const cl_bool isNormalized = (flags & sampler::normalized) != 0 ? CL_TRUE : CL_FALSE;
    return samplers_
        .try_emplace(flags, device_.context, isNormalized, CL_ADDRESS_NONE + mode, filter)
        .first->second;
}

void KernelRunner::setArguments(cl::Kernel& kernel, const protocol::RunKernel& request)
{
    using Kind = protocol::KernelArgument::Kind;
    for (cl_uint i = 0; i < request.arguments.size(); ++i) {
        const protocol::KernelArgument& argument = request.arguments[i];
        if (argument.kind == Kind::Value)
            kernel.setArg(i, argument.value.size(), argument.value.data());
        else if (argument.kind == Kind::Buffer)
            kernel.setArg(i, buffers_.memory(argument.number));
        else if (argument.kind == Kind::Local)
            kernel.setArg(i, cl::Local(argument.number));
        else if (argument.kind == Kind::Sampler)
            kernel.setArg(i, samplerFor(argument.number));
        else if (argument.kind == Kind::Null)
            kernel.setArg(i, cl::Buffer());
        else
            kernel.setArg(i, checkMemory_.bufferFor(argument));
    }
}

cl::Kernel& KernelRunner::prepare(const protocol::RunKernel& request)
{
    cl::Kernel& kernel = programs_.kernelFor(request);
    if (!request.isGuarded)
        buffers_.expectDamage();
    checkMemory_.prepare(request);
    return kernel;
}

void KernelRunner::enqueue(const cl::Kernel& kernel, const NDRange& range, cl::Event* event) const
{
    device_.queue.enqueueNDRangeKernel(
        kernel, toRange(range.offset, range.dimensions), toRange(range.global, range.dimensions),
        range.local ? toRange(*range.local, range.dimensions) : cl::NullRange, nullptr, event);
}

void KernelRunner::run(const protocol::RunKernel& request, os::Channel& channel)
{
    cl::Kernel& kernel = prepare(request);
    setArguments(kernel, request);
    const auto setting = driverSettingFor(request, device_.driver);
    protocol::Ran ran;
    std::vector<cl::Event> events;
    std::size_t launched = 0;
    for (std::uint64_t turn = 0; turn < request.repeat; ++turn) {
        checkMemory_.clearBeforeLaunch(events);
        enqueue(kernel, request.range, &events.emplace_back());
        if (turn == 0 && device_.driver.compilesAtFirstLaunch) {
            device_.queue.flush();
            waitUntilRunning(events.back());
            launched = events.size();
        }
        if (turn == 0)
            protocol::sendReply(channel, protocol::Done());
        if (events.size() >= 256 || turn + 1 == request.repeat) {
            device_.queue.finish();
            if (launched > 0)
                ran.compileMs = waitOfLast(std::span(events).first(std::exchange(launched, 0)));
            if (ran.times.ended == 0)
                ran.times = timesOf(events.front());
            ran.times.ended = timesOf(events.back()).ended;
            for (const cl::Event& event : std::exchange(events, {}))
                ran.kernelMs += millisecondsOf(event);
        }
    }
    static_cast<void>(std::fflush(stdout));
    checkMemory_.reply(request, ran, channel);
}

protocol::RanFrames KernelRunner::run(protocol::RunFrames request)
{
    // A driver's queue takes memory for each launch that waits in it.
    constexpr std::uint64_t mostWaiting = 4096;
    const protocol::RunKernel none;
    const protocol::RunKernel& any = request.steps.empty() ? none : request.steps[0];
    std::vector<cl::Kernel> kernels;
    std::uint64_t launches = 0;
    for (const protocol::RunKernel& step : request.steps) {
        kernels.push_back(prepare(step));
        launches += step.repeat * request.frames;
    }
    const auto setting = driverSettingFor(any, device_.driver);
    // An event costs a GPU more than a small launch does, so only the first and the last have one.
    std::vector<cl::Event> events;
    if (launches > 0)
        checkMemory_.clearBeforeLaunch(events);
    std::span<const std::uint8_t> values = request.values;
    for (std::uint64_t frame = 0, made = 0; frame < request.frames; ++frame) {
        values = takeValues(request, values);
        for (std::size_t step = 0; step < kernels.size(); ++step) {
            setArguments(kernels[step], request.steps[step]);
            for (std::uint64_t turn = 0; turn < request.steps[step].repeat; ++turn) {
                const bool isTimed = ++made == 1 || made == launches;
                enqueue(kernels[step], request.steps[step].range,
                        isTimed ? &events.emplace_back() : nullptr);
                if (made % mostWaiting == 0)
                    device_.queue.finish();
            }
        }
        for (const auto& [first, second] : request.swaps) {
            buffers_.swap(first, second);
            checkMemory_.swapKept(first, second);
        }
    }
    if (launches == 0)
        return {};
    device_.queue.finish();
    static_cast<void>(std::fflush(stdout));
    return {millisecondsOf(CommandTimes{.started = timesOf(events.front()).started,
                                        .ended = timesOf(events.back()).ended}),
            checkMemory_.hasFailures(any)};
}

} // namespace clyde::runtime
