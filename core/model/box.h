#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace clyde {

/// Runs of bytes, or of pixels, that repeat at regular steps: a range, a rectangle, or every other
/// element of one.
struct Box {
    struct Step {
        std::int64_t stride = 0;
        std::int64_t count = 1;

        bool operator==(const Step&) const = default;
    };

    std::int64_t first = 0;
    /// The length of each run.
    std::int64_t run = 0;
    /// The shortest stride first.
    std::vector<Step> steps;

    /// With as few steps as will do. A stride may be negative or 0.
    static Box of(std::int64_t first, std::int64_t run, std::vector<Step> steps);

    /// One past the last.
    std::int64_t end() const;
    Box movedBy(std::int64_t distance) const { return {first + distance, run, steps}; }
    bool operator==(const Box&) const = default;
};

struct Overlap {
    /// False if the search would take too long.
    bool isKnown = true;
    /// A run that both have.
    std::optional<Box> common;

    bool isPossible() const { return common || !isKnown; }
};

Overlap overlapOf(const Box& a, const Box& b);

/// What a command does to one buffer or image, through one line or all.
struct Footprint {
    enum class Extent {
        /// Every part of `box` is touched.
        Whole,
        /// Some part of it is.
        Somewhere,
        /// It depends on the data whether any is.
        Perhaps,
    };

    Box box;
    bool isWrite = false;
    Extent extent = Extent::Whole;

    bool operator==(const Footprint&) const = default;
};

} // namespace clyde
