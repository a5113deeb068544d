#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clyde {

using Size3 = std::array<std::uint64_t, 3>;

/// The product of the three; the largest number if that overflows.
std::uint64_t volume(const Size3& size);

/// "5" in one dimension, "(5, 2)" in two.
std::string idText(const Size3& id, unsigned dimensions);

/// "64", "16,16": as the command line takes a work size.
std::string sizeText(const Size3& size, unsigned dimensions);

struct NDRange {
    unsigned dimensions = 1;
    Size3 global{1, 1, 1};
    /// Nothing leaves the choice to the driver.
    std::optional<Size3> local;
    Size3 offset{0, 0, 0};

    std::uint64_t items() const { return global[0] * global[1] * global[2]; }
    /// How many work-groups lie along each axis; with no local size, each item counts as one.
    Size3 groups() const;
    /// Whether the last group along some axis is smaller than the others.
    bool isUneven() const;
    bool operator==(const NDRange&) const = default;
};

struct KernelLimits {
    std::uint64_t deviceGroupSize = 1;
    Size3 deviceItemSizes{1, 1, 1};
    unsigned addressBits = 64;
    /// Lower than the device's when the kernel needs many registers. Known only after a build.
    std::optional<std::uint64_t> kernelGroupSize;
    std::optional<Size3> requiredLocal;
    /// The local size need not divide the global one.
    bool allowsUnevenGroups = false;
    /// A global size of 0 runs nothing, and is no mistake.
    bool allowsEmptyRange = false;
};

/// Why a launch cannot run as given, and the nearest sizes that can.
struct RangeProblem {
    std::string message;
    std::vector<NDRange> fixes;
};

/// Checks before the launch, because a driver answers only "-54".
std::optional<RangeProblem> checkRange(const NDRange& range, const KernelLimits& limits);

/// Every local size that divides the global one and fits `limits`, the smallest groups first.
std::vector<Size3> validLocalSizes(const NDRange& range, const KernelLimits& limits);

/// What `fix` changes in `range`: "Use local 50", "Pad global to 128".
std::string fixText(const NDRange& range, const NDRange& fix);

} // namespace clyde
