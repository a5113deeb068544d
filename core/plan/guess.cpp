#include "plan/guess.h"

#include "model/text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

/// "numElements" and "num_elements" both give "num", "elements".
std::vector<std::string> wordsOfName(std::string_view name)
{
    std::string spaced;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool startsWord = i > 0 && std::isupper(static_cast<unsigned char>(name[i])) != 0 &&
                                std::islower(static_cast<unsigned char>(name[i - 1])) != 0;
        spaced += startsWord ? " " : "";
        spaced += name[i] == '_' ? ' ' : name[i];
    }
    return splitWords(lowercase(spaced));
}

bool hasWord(const Parameter& parameter, std::string_view words)
{
    return std::ranges::any_of(wordsOfName(parameter.name), [&](const std::string& word) {
        return contains(words, " " + word + " ");
    });
}

std::optional<Size3> globalFromShape(unsigned dimensions, Shape shape, const SizeHints& hints)
{
    const std::uint64_t count = checkedProduct(shape).value_or(1);
    if (dimensions == 1)
        return Size3{count, 1, 1};
    // A picture's channels are not a dimension of the work.
    shape.resize(std::min<std::size_t>(shape.size(), dimensions));
    if (shape.size() == dimensions) {
        Size3 global{1, 1, 1};
        std::ranges::reverse_copy(shape, global.begin());
        return global;
    }
    const auto side = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(count)));
    const std::uint64_t width = hints.extent[0].value_or(side);
    if (dimensions == 2 && count % width == 0)
        return Size3{width, count / width, 1};
    return std::nullopt;
}

} // namespace

SizeRole sizeRoleOf(const Parameter& parameter)
{
    if (parameter.kind != Parameter::Kind::Value || parameter.type.kind != Type::Kind::Scalar ||
        isFloating(parameter.type.scalar) || parameter.type.size == 1 ||
        hasWord(parameter,
                " filter mask kernel window tile block local radius iterations iters iter "
                "steps bins "))
        return SizeRole::None;
    const std::string joined = " " + join(wordsOfName(parameter.name), "") + " ";
    if (hasWord(parameter, " width w cols columns ncols ") ||
        contains(" nx sizex dimx xsize ", joined))
        return SizeRole::Width;
    if (hasWord(parameter, " height h rows nrows ") || contains(" ny sizey dimy ysize ", joined))
        return SizeRole::Height;
    if (hasWord(parameter, " depth slices ") || contains(" nz sizez dimz zsize ", joined))
        return SizeRole::Depth;
    if (hasWord(parameter, " pitch lda ldb ldc "))
        return SizeRole::Stride;
    if (hasWord(parameter, " n num count size len length total elements items numel dim ") ||
        contains(" m nelements nelems nitems npoints nbodies ", joined) || parameter.name == "K")
        return SizeRole::Count;
    return SizeRole::None;
}

Size3 guessGlobal(unsigned dimensions, const SizeHints& hints)
{
    constexpr std::array<Size3, 3> defaults{{{1024, 1, 1}, {64, 64, 1}, {16, 16, 16}}};
    Size3 global = defaults.at(dimensions - 1);
    const auto rank = [&](const Shape& shape) {
        return std::pair(shape.size() >= dimensions, checkedProduct(shape));
    };
    if (!hints.bufferShapes.empty())
        global = globalFromShape(dimensions, std::ranges::max(hints.bufferShapes, {}, rank), hints)
                     .value_or(global);

    if (dimensions == 1 && hints.extent[0] && hints.extent[1])
        global[0] = *hints.extent[0] * *hints.extent[1];
    for (unsigned axis = 0; axis < dimensions; ++axis) {
        const auto& extent = hints.extent.at(axis);
        if (dimensions > 1 && extent)
            global.at(axis) = *extent;
        else if (hints.count)
            global.at(axis) = *hints.count;
    }
    return global;
}

Size3 guessLocal(const Signature& kernel, unsigned dimensions, const KernelLimits& limits)
{
    constexpr std::array<Size3, 3> defaults{{{64, 1, 1}, {8, 8, 1}, {4, 4, 4}}};
    const std::uint64_t most = std::min<std::uint64_t>(limits.deviceGroupSize, 1024);
    Size3 local = defaults.at(dimensions - 1);
    if (!kernel.localArrayShape.empty()) {
        // Rounding down to a power of two drops a tile's halo and its padding.
        const std::uint64_t count =
            std::bit_floor(checkedProduct(kernel.localArrayShape).value_or(1));
        const auto bits = static_cast<unsigned>(std::countr_zero(std::min(count, most)));
        for (unsigned axis = 0; axis < dimensions; ++axis)
            local.at(axis) = std::uint64_t{1} << (bits / dimensions);
    }
    while (local[0] * local[1] * local[2] > most)
        *std::ranges::max_element(local) /= 2;
    return local;
}

std::string guessValue(const Parameter& parameter, const std::vector<std::string>& sizes)
{
    if (parameter.kind == Parameter::Kind::Sampler)
        return "sampler(clamp_to_edge, nearest)";
    const auto sizeIn = [&](std::size_t axis) { return axis < sizes.size() ? sizes[axis] : "1"; };
    switch (sizeRoleOf(parameter)) {
    case SizeRole::Count:
        // In two dimensions `n` is nearly always a side: a[y * n + x].
        return hasWord(parameter, " total count elements items numel len length ")
                   ? join(sizes, " * ")
                   : sizes[0];
    case SizeRole::Width:
    case SizeRole::Stride:
        return sizes[0];
    case SizeRole::Height:
        return sizeIn(1);
    case SizeRole::Depth:
        return sizeIn(2);
    case SizeRole::None:
        break;
    }
    if (hasWord(parameter, " offset start first begin base "))
        return "0";
    if (hasWord(parameter, " stride "))
        return sizes.size() > 1 ? sizes[0] : "1";
    return hasWord(parameter, " iterations iters iter steps bins ") ? "16" : "1";
}

std::string guessBuffer(const Parameter& parameter, const std::string& shape, std::uint64_t count)
{
    const bool isResult =
        parameter.seemsWritten &&
        (!parameter.seemsRead ||
         hasWord(parameter, " out output result results dst dest sum sums total hist "
                            "histogram bins count counts counter acc lock "));
    if (isResult)
        return fmt::format("zeros[{}]", shape);
    if (!parameter.type.isNumeric())
        return fmt::format("random(1, 3)[{}]", shape);
    if (isFloating(parameter.type.scalar))
        return fmt::format("random(0, 1)[{}]", shape);
    // Never zero, and small enough to be an index into another guessed buffer.
    return count > 2 ? fmt::format("random(1, {})[{}]", std::min<std::uint64_t>(count, 100), shape)
                     : fmt::format("zeros[{}]", shape);
}

std::optional<std::uint64_t> guessLargerCount(std::uint64_t usual, std::uint64_t reached)
{
    constexpr std::uint64_t mostGuessed = std::uint64_t{1} << 26U;
    if (reached < usual + (usual + 1) / 2 || reached > std::max(mostGuessed, 16 * usual))
        return std::nullopt;
    const std::uint64_t nearest = (reached + usual / 2) / usual * usual;
    return nearest > reached && nearest - reached <= 16 ? nearest : reached;
}

} // namespace clyde
