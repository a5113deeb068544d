#pragma once

#include "model/array.h"
#include "model/device.h"
#include "model/profile.h"
#include "protocol/frontend_messages.h"

#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

// What the session asks clyde-worker. Each request names the type of its reply.
namespace clyde::protocol {

/// What the worker writes to its stderr when an allocation fails.
constexpr std::string_view outOfMemoryMark = "clyde-worker: out of memory\n";

struct Done {};

struct ListDevices {
    using Reply = DeviceList;
};

struct OpenDevice {
    using Reply = Done;
    unsigned platform = 0;
    unsigned device = 0;
};

/// Apart from the other properties, since it needs a context, which a GPU takes seconds to make.
struct ListImageFormats {
    using Reply = std::vector<Property>;
};

struct ProbedMacros {
    DeviceMacros macros;
};

struct ProbeMacros {
    using Reply = ProbedMacros;
    std::vector<std::string> names;
    std::string options;
};

struct BuiltKernel {
    /// Nothing where the driver's figure is known not to be a real limit.
    std::optional<std::uint64_t> maxGroupSize;
    std::uint64_t localMemory = 0;
};

struct Built {
    /// 0 if the build failed.
    std::uint64_t program = 0;
    std::string log;
    /// The driver's error, by name and with its likely cause.
    std::string error;
    std::map<std::string, BuiltKernel> kernels;
};

struct Build {
    using Reply = Built;
    std::string source;
    std::string options;
};

struct DescribedProgram {
    std::vector<KernelResources> kernels;
    std::string binary;
};

struct DescribeProgram {
    using Reply = DescribedProgram;
    std::uint64_t program = 0;
    /// That takes another build.
    bool countsRegisters = true;
};

struct BufferLayout {
    std::string name;
    /// Equal for equal contents, so that a warm worker need not be sent them again.
    std::string contents;
    std::uint64_t size = 0;
    bool isZero = false;
    /// For an image; OpenCL's codes, and its size in pixels, slowest first.
    unsigned channelOrder = 0;
    unsigned channelType = 0;
    Shape imageShape;
    BufferAccess access = BufferAccess::ReadWrite;
    ImageKind imageKind = ImageKind::Plain;
    /// For a CPU device: the buffer is this memory itself, so a copy to or from there is free.
    std::optional<SharedPlace> home;
    /// Where a worker on the same machine finds the contents by itself.
    std::optional<SharedPlace> source;
};

struct MissingContents {
    std::vector<unsigned> buffers;
    /// The device's time for what it has filled meanwhile.
    double ms = 0;
};

/// Makes these the buffers that later requests refer to by index, and releases all others. If no
/// contents are missing, it also does what `ResetBuffers` does.
struct SetBuffers {
    using Reply = MissingContents;
    std::vector<BufferLayout> buffers;
    /// Keep a second copy of the inputs on the device, to start the next launch from.
    bool keepInputs = false;
    bool keepCheckpoints = false;
};

struct Transferred {
    double ms = 0;
    /// Of the command that moves the data.
    CommandTimes times;
    /// Of a download: where its bytes lie in the worker's memory, if that was asked for.
    std::uint64_t address = 0;
};

/// Answered with `Done` once there is room; then come the bytes, and then `Transferred`.
struct Upload {
    using Reply = Done;
    unsigned buffer = 0;
};

/// An upload or a download with no bytes on the channel, for a worker on the same machine.
struct CopyShared {
    using Reply = Transferred;
    unsigned buffer = 0;
    SharedPlace place;
    bool isUpload = false;
};

/// Puts buffers and program-scope variables in their state before the first step.
struct ResetBuffers {
    using Reply = Transferred;
    /// Those that no kernel has written since the last time.
    std::set<unsigned> skipped;
};

/// The reply is followed by the bytes.
struct Download {
    using Reply = Transferred;
    unsigned buffer = 0;
    /// To read them straight from the worker, which saves a copy. It then waits for a frame, and
    /// sends the bytes only if that is not empty.
    bool wantsAddress = false;
};

struct KernelArgument {
    /// `Scratch` is zeroed before each launch. `Results` is zeroed before the first, and read after
    /// the last. `Numbers` is a buffer that holds `value`. `Kept` is filled with the byte in
    /// `value` at its first use after `ResetBuffers`, and is the same memory wherever it has the
    /// same `key`.
    enum class Kind { Value, Buffer, Local, Null, Sampler, Log, Scratch, Results, Numbers, Kept };
    Kind kind = Kind::Value;
    /// A buffer's index, a size in bytes, or a sampler's flags.
    std::uint64_t number = 0;
    std::vector<std::uint8_t> value;
    std::int64_t key = 0;
};

/// Answered with `Done` when the kernel starts, after any compiling that the driver had put off;
/// then comes `Ran`.
struct RunKernel {
    using Reply = Done;
    std::uint64_t program = 0;
    std::string kernel;
    NDRange range;
    std::vector<KernelArgument> arguments;
    std::uint64_t repeat = 1;
    std::uint32_t logHeaderWords = 0;
    std::uint32_t logPoolStart = 0;
    /// The first word of the results says how many of them are worth reading.
    bool resultsTellLength = false;
    /// If not, it may write anywhere: into the kept inputs, or on a CPU into the driver's heap.
    bool isGuarded = false;
    bool usesProgramVariables = false;
};

/// Followed by `logWords` words of the failure log: none if nothing failed. Then come the results.
struct Ran {
    double kernelMs = 0;
    std::uint64_t logWords = 0;
    std::uint64_t resultWords = 0;
    /// If the kernel noted it.
    std::optional<Size3> localSize;
    /// From the first launch to the end of the last.
    CommandTimes times;
    /// Of a driver that compiles at a kernel's first launch.
    double compileMs = 0;
};

struct RanFrames {
    /// From the start of the first launch to the end of the last.
    double ms = 0;
    /// Some launch has written to the failure log.
    bool hasFailures = false;
};

/// Many frames without a wait between them. No step may take scratch, results or numbers.
struct RunFrames {
    using Reply = RanFrames;
    std::uint64_t frames = 1;
    std::vector<RunKernel> steps;
    /// The buffers that change places after each frame, in this order.
    std::vector<std::array<unsigned, 2>> swaps;
    /// The step and the index of each argument that has a value for each frame.
    std::vector<std::array<unsigned, 2>> changing;
    /// Their bytes, frame after frame.
    std::vector<std::uint8_t> values;
};

/// Copies these buffers and all `Kept` memory on the device.
struct SaveCheckpoint {
    using Reply = Done;
    std::uint64_t name = 0;
    /// The checkpoint whose memory it takes over, if there is one of this name.
    std::uint64_t replaced = 0;
    std::vector<unsigned> buffers;
};

struct Restored {
    /// A new worker has no checkpoint.
    bool isFound = false;
};

/// Into the buffers that have the same names, and have started from the same contents.
struct RestoreCheckpoint {
    using Reply = Restored;
    std::uint64_t name = 0;
};

using WorkerRequest =
    std::variant<ListDevices, OpenDevice, ListImageFormats, ProbeMacros, Build, DescribeProgram,
                 SetBuffers, Upload, ResetBuffers, Download, CopyShared, RunKernel, RunFrames,
                 SaveCheckpoint, RestoreCheckpoint>;

} // namespace clyde::protocol
