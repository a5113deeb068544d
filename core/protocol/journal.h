#pragma once

#include "model/capture.h"
#include "model/source_bundle.h"

// What the layer in a captured program leaves for the session, as files: they outlive a crash, and
// any number of processes can add to them. The layer has no Clang, so it knows no names or types.
namespace clyde::protocol {

/// Holds the absolute path of the capture's folder.
constexpr const char* captureVariable = "CLYDE_CAPTURE";

struct JournalPaths {
    std::string capture;

    std::string folder() const { return capture + "/.journal"; }
    std::string settings() const { return folder() + "/settings"; }
    std::string tally() const { return folder() + "/tally"; }
    std::string program(const std::string& id) const { return folder() + "/program-" + id; }
    std::string launch(std::uint64_t serial) const
    {
        return folder() + "/launch-" + std::to_string(serial);
    }
    std::string dataFolder() const { return capture + "/data"; }
    std::string data(const std::string& hash) const { return dataFolder() + "/" + hash + ".bin"; }
};

/// For a program whose launches are checked as it runs.
struct TwinSettings {
    CaptureFilter filter;
    /// After this many seconds a launch is overdue.
    double timeLimit = 0;
    bool enforcesTimeLimit = false;
    bool followsUnsetMemory = false;
    bool findsRaces = false;
    /// Otherwise only the launches that can have no twin are recorded.
    bool recordsAll = false;
};

struct LayerSettings {
    /// Of the launches to record.
    CaptureFilter filter;
    /// Keeps binaries and what they were built from, from run to run.
    std::string cache;
    std::optional<TwinSettings> twins;
    /// What is done with the program's own calls.
    enum class Calls { Passed, Checked, Timed } calls = Calls::Passed;

    std::string sourceOfBinary(const std::string& hash) const { return cache + "/source-" + hash; }
    std::string binaryOfTwin(const std::string& id) const { return cache + "/binary-" + id; }
};

/// One source that was compiled by itself.
struct RecordedUnit {
    std::string name;
    std::string options;
};

struct RecordedProgram {
    SourceBundle files;
    std::vector<RecordedUnit> units;
    std::string linkOptions;
    /// Why it has no source.
    std::string problem;
};

struct RecordedMemory {
    std::uint64_t size = 0;
    /// The same for a buffer and its sub-buffers.
    std::uint64_t whole = 0;
    std::uint64_t offset = 0;
    /// For an image; OpenCL's codes, and its size in pixels, slowest first.
    unsigned channelOrder = 0;
    unsigned channelType = 0;
    Shape imageShape;
    /// The hash of its data, which is empty for zeros.
    std::string before;
    std::optional<std::string> after;
    BufferAccess access = BufferAccess::ReadWrite;
};

/// The bytes of a value may equal a handle, so the parameter's type decides which of these it is.
struct RecordedArgument {
    std::uint64_t size = 0;
    /// Empty if the program passed no pointer.
    std::string bytes;
    std::optional<unsigned> memory;
    std::optional<unsigned> sampler;
    bool isSharedMemory = false;
};

struct RecordedLaunch {
    std::string kernel;
    std::uint64_t number = 0;
    std::string program;
    std::string device;
    NDRange range;
    std::vector<RecordedArgument> arguments;
    std::vector<RecordedMemory> memories;
    /// Why it cannot be replayed.
    std::string problem;
    /// OpenCL's code, if the launch was refused or failed.
    int error = 0;
    /// By the clock; nothing if it never ended.
    std::optional<double> seconds;
    /// Names one build of the program, which has program-scope variables of its own; and how often
    /// each of its kernels had been launched.
    std::string build;
    std::map<std::string, std::uint64_t> earlierLaunches;
};

} // namespace clyde::protocol
