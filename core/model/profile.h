#pragma once

#include "model/counts.h"

namespace clyde {

/// From a command's event, in nanoseconds of the device's clock.
struct CommandTimes {
    std::uint64_t queued = 0;
    std::uint64_t submitted = 0;
    std::uint64_t started = 0;
    std::uint64_t ended = 0;
};

struct TimelineEntry {
    /// "upload a", "saxpy", "download out".
    std::string name;
    CommandTimes times;
    bool isKernel = false;
};

/// Times in milliseconds.
class Distribution {
public:
    void add(double ms);
    /// Sorted.
    const std::vector<double>& samples() const { return samples_; }
    double quantile(double part) const;
    double median() const { return quantile(0.5); }
    /// The width of the middle half.
    double spread() const { return quantile(0.75) - quantile(0.25); }
    /// Whether the true median lies within 1% of this one, with a confidence of 95%.
    bool isStable() const;

    struct Bin {
        double from = 0;
        double to = 0;
        std::size_t count = 0;
    };
    /// The last bin also takes the slowest twentieth, so that one outlier does not flatten the
    /// rest.
    std::vector<Bin> histogram(std::size_t bins) const;

private:
    std::vector<double> samples_;
};

struct KernelResources {
    std::string kernel;
    std::uint64_t localMemory = 0;
    std::uint64_t privateMemory = 0;
    std::uint64_t largestGroup = 0;
    std::uint64_t preferredMultiple = 0;
    /// Where the driver tells.
    std::optional<std::uint64_t> registers;
    std::optional<std::uint64_t> spilledBytes;
};

/// For each second.
struct Peaks {
    double bytes = 0;
    double flops = 0;
};

struct Change {
    /// Of this median over the baseline's.
    double ratio = 1;
    bool isClear = false;

    Change(const Distribution& baseline, const Distribution& now);
    /// "1.31 times the baseline's time", "no clear change (1.01)".
    std::string text() const;
};

struct Profile {
    /// Of all steps together.
    Distribution times;
    std::vector<TimelineEntry> timeline;
    std::vector<KernelResources> kernels;
    /// PTX, or LLVM's IR; empty if the driver offers neither.
    std::string code;
    std::optional<Counts> counts;
    std::optional<Peaks> peaks;
    std::optional<Change> change;

    /// What the launch achieves.
    Peaks rates() const;
};

/// "12.3 ms", "4.5 us".
std::string durationText(double ms);
/// The times, the resources, the counts and the limit, in a few lines.
std::string summaryText(const Profile& profile);

} // namespace clyde
