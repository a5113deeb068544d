#pragma once

#include "model/array.h"
#include "model/ndrange.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

/// Which launches of a program are recorded. Each kernel's launches are numbered from 1.
struct CaptureFilter {
    /// Empty for all kernels. `*` stands for any text.
    std::vector<std::string> kernels;
    /// Each range's first and last number.
    std::vector<std::array<std::uint64_t, 2>> launches{{1, 3}};
    std::uint64_t sizeLimit = std::uint64_t{4} << 30U;
    bool keepsOutputs = true;

    bool takesKernel(std::string_view name) const;
    bool takesLaunch(std::uint64_t number) const;
};

/// "1-3,10,20-" or "all". Refuses anything else.
std::vector<std::array<std::uint64_t, 2>> parseLaunchNumbers(std::string_view text);

/// "500M", "2GiB" or a number of bytes. Refuses anything else.
std::uint64_t parseByteSize(std::string_view text);

struct CapturedLaunch {
    std::string kernel;
    std::uint64_t number = 0;
    std::string device;
    /// Relative to the capture's folder. Empty if it cannot be replayed.
    std::string file;
    /// Why there is no file, and what to do; or else how the replay differs from the original.
    std::string remark;
    /// Two of its buffers overlapped, and are apart in the replay. Not stored.
    bool hasOverlap = false;
};

/// What a capture's folder holds.
struct Capture {
    std::vector<std::string> command;
    /// As a shell would give it, and in words.
    int exitStatus = 0;
    std::string ending;
    /// How often each kernel was launched, recorded or not.
    std::map<std::string, std::uint64_t> launchCounts;
    std::vector<CapturedLaunch> launches;
    /// About the whole capture, such as that its size limit was reached.
    std::vector<std::string> remarks;
    /// For each copy of a header, the file that the program read. Not stored.
    std::map<std::string, std::string> origins;
    /// A signal ended the program. Not stored.
    bool wasKilled = false;
    /// How many launches of each kernel a twin has checked, and how many had not ended when the
    /// program did. Not stored.
    std::map<std::string, std::uint64_t> checkedCounts;
    std::map<std::string, std::uint64_t> unfinishedCounts;

    std::uint64_t madeCount() const;
    std::uint64_t writtenCount() const;
};

} // namespace clyde
