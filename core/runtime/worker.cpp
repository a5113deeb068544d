#include "runtime/worker.h"

#include "protocol/codec.h"
#include "runtime/device_query.h"
#include "runtime/error_names.h"
#include "runtime/kernel_runner.h"

#include <fmt/core.h>

namespace clyde::runtime {
namespace {

class DeviceWorker {
public:
    DeviceWorker(const cl::Device& device, os::Channel& channel)
        : channel_(channel), device_(device), programs_(device_), buffers_(device_),
          checkMemory_(device_, buffers_), kernels_(device_, programs_, buffers_, checkMemory_)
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
        if (!request.keepCheckpoints) {
            buffers_.dropCheckpoints();
            checkMemory_.dropCheckpoints();
        }
        protocol::MissingContents missing;
        for (const unsigned buffer : buffers_.set(request)) {
            if (const std::optional<SharedPlace>& source = request.buffers[buffer].source)
                missing.ms += buffers_.copyShared({buffer, *source, true}).ms;
            else
                missing.buffers.push_back(buffer);
        }
        if (missing.buffers.empty())
            missing.ms += reset({});
        protocol::sendReply(channel_, missing);
    }

    void handle(const protocol::Upload& request) { buffers_.upload(request.buffer, channel_); }

    void handle(const protocol::ResetBuffers& request)
    {
        protocol::sendReply(channel_, protocol::Transferred{reset(request.skipped)});
    }

    void handle(const protocol::Download& request) { buffers_.download(request, channel_); }

    void handle(const protocol::CopyShared& request)
    {
        protocol::sendReply(channel_, buffers_.copyShared(request));
    }

    void handle(const protocol::RunKernel& request) { kernels_.run(request, channel_); }

    void handle(const protocol::RunFrames& request)
    {
        protocol::sendReply(channel_, kernels_.run(request));
    }

    void handle(const protocol::SaveCheckpoint& request)
    {
        buffers_.saveCheckpoint(request);
        checkMemory_.saveCheckpoint(request);
        protocol::sendReply(channel_, protocol::Done());
    }

    void handle(const protocol::RestoreCheckpoint& request)
    {
        const bool isFound = buffers_.restoreCheckpoint(request.name);
        if (isFound)
            checkMemory_.restoreCheckpoint(request.name);
        device_.queue.finish();
        protocol::sendReply(channel_, protocol::Restored{isFound});
    }

private:
    double reset(const std::set<unsigned>& skipped)
    {
        programs_.resetVariables();
        checkMemory_.dropKept();
        return buffers_.reset(skipped);
    }

    os::Channel& channel_;
    OpenedDevice device_;
    ProgramCache programs_;
    BufferStore buffers_;
    CheckMemory checkMemory_;
    KernelRunner kernels_;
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
