#pragma once

#include "model/array.h"
#include "model/signature.h"

#include <string>

// What to pass for whatever the user left out, so that a pasted kernel runs at once. Guesses are
// SPECs, and follow the work size where they can, so they can be shown, edited and saved.
namespace clyde {

/// What an integer parameter's name says that it is.
enum class SizeRole { None, Count, Width, Height, Depth, Stride };

SizeRole sizeRoleOf(const Parameter& parameter);

/// What the user did give that tells the size of the problem.
struct SizeHints {
    std::optional<std::uint64_t> count;
    /// Width, height and depth.
    std::array<std::optional<std::uint64_t>, 3> extent;
    std::vector<Shape> bufferShapes;
};

Size3 guessGlobal(unsigned dimensions, const SizeHints& hints);

/// For a kernel with `__local` memory, which the driver's choice would overrun.
Size3 guessLocal(const Signature& kernel, unsigned dimensions, const KernelLimits& limits);

/// `sizes` are expressions for the size of the data in each dimension.
std::string guessValue(const Parameter& parameter, const std::vector<std::string>& sizes);

/// `shape` is the text between the brackets, and `count` the elements that it makes.
std::string guessBuffer(const Parameter& parameter, const std::string& shape, std::uint64_t count);

/// How many elements a buffer needs when the kernel reaches `reached` of them and there are
/// `usual` items; nothing if `usual` will do. Going just past the end is taken for a fault.
std::optional<std::uint64_t> guessLargerCount(std::uint64_t usual, std::uint64_t reached);

} // namespace clyde
