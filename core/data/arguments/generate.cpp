#include "data/arguments/generate.h"

#include "model/finding.h"
#include "model/narrowing.h"
#include "os/system.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// SplitMix64 at a position. The standard library's distributions differ between its makers.
std::uint64_t randomBits(std::uint64_t seed, std::uint64_t position)
{
    std::uint64_t bits = seed + (position + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
}

[[noreturn]] void refuseRange(const BufferSpec& spec, Scalar scalar, std::string_view cause)
{
    throw Refusal(fmt::format("random({}, {}) {} {}", toText(spec.low), toText(spec.high), cause,
                              infoOf(scalar).name));
}

template <typename T>
auto uniformIntegers(const BufferSpec& spec, Scalar scalar)
{
    const long double first = std::ceil(exactValue(spec.low));
    const long double last = std::ceil(exactValue(spec.high)) - 1;
    if (!(first <= last))
        refuseRange(spec, scalar, "leaves out its high end, and so holds no");
    if (first < std::numeric_limits<T>::min() || last > std::numeric_limits<T>::max())
        refuseRange(spec, scalar, "reaches beyond the range of");
    const auto span = static_cast<__uint128_t>(last - first) + 1;
    return [start = static_cast<std::uint64_t>(static_cast<__int128_t>(first)), span,
            seed = spec.seed](std::uint64_t position) {
        return static_cast<T>(start +
                              static_cast<std::uint64_t>(randomBits(seed, position) * span >> 64U));
    };
}

template <typename T>
auto uniformReals(const BufferSpec& spec, Scalar scalar)
{
    const double low = toDouble(spec.low);
    const double high = toDouble(spec.high);
    T lowest{};
    T highest{};
    if (!std::isfinite(high - low) || !narrow(low, lowest) || !narrow(high, highest))
        refuseRange(spec, scalar, "reaches beyond the range of");
    if (!(arithmetic(lowest) < arithmetic(highest)))
        refuseRange(spec, scalar, "leaves out its high end, and so holds no");
    return [=, seed = spec.seed](std::uint64_t position) {
        // Volatile keeps the compiler from fusing the two steps on some machines and not others.
        const volatile double scaled =
            static_cast<double>(randomBits(seed, position) >> 11U) * 0x1p-53 * (high - low);
        const T value(low + scaled);
        // Rounding can land on the excluded end.
        return arithmetic(value) < arithmetic(highest) ? value : lowest;
    };
}

template <typename T, typename ValueAt>
void fillLeaf(Array& array, const Leaf& leaf, std::uint64_t first, std::uint64_t step,
              const ValueAt& valueAt)
{
    const std::uint64_t count = array.count();
    const std::uint64_t stride = array.element.size;
    std::byte* at = array.bytes.data() + leaf.offset;
    for (std::uint64_t i = 0; i < count; ++i)
        storeAs<T>(at + i * stride, valueAt(first + i * step));
}

void fillByPosition(const BufferSpec& spec, Array& array)
{
    const std::vector<Leaf> leaves = leavesOf(array.element);
    for (std::size_t i = 0; i < leaves.size(); ++i) {
        const Leaf& leaf = leaves[i];
        visitScalar(leaf.scalar, [&]<typename T>(T) {
            const auto fill = [&](const auto& valueAt) {
                fillLeaf<T>(array, leaf, i, leaves.size(), valueAt);
            };
            using Position = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;
            if (spec.kind == BufferSpec::Kind::Iota)
                fill([](std::uint64_t position) { return T(static_cast<Position>(position)); });
            else if constexpr (std::is_integral_v<T>)
                fill(uniformIntegers<T>(spec, leaf.scalar));
            else
                fill(uniformReals<T>(spec, leaf.scalar));
        });
    }
}

void fillByFormula(const BufferSpec& spec, Array& array)
{
    const std::vector<Leaf> leaves = leavesOf(array.element);
    Shape sizes(array.shape.rbegin(), array.shape.rend());
    sizes.resize(3, 1);
    const std::uint64_t count = array.count();
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint64_t row = i / sizes[0];
        const std::array<std::uint64_t, indexNames.size()> index{i, i % sizes[0], row % sizes[1],
                                                                 row / sizes[1] % sizes[2]};
        std::byte* element = array.bytes.data() + i * array.element.size;
        try {
            for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
                if (const Number number = spec.formulas[leaf](index);
                    !storeNumber(number, element + leaves[leaf].offset, leaves[leaf].scalar))
                    throw Refusal(whyNotStorable(number, leaves[leaf].scalar));
        } catch (const Refusal& refusal) {
            throw Refusal(fmt::format("at {}, {}", indexText(array.shape, i), refusal.what()));
        }
    }
}

void repeatPattern(std::span<const std::byte> pattern, std::span<std::byte> bytes)
{
    std::ranges::copy(pattern, bytes.begin());
    for (std::size_t done = pattern.size(); done < bytes.size(); done *= 2)
        std::memcpy(bytes.data() + done, bytes.data(), std::min(done, bytes.size() - done));
}

} // namespace

Array generate(const BufferSpec& spec, const Type& element)
{
    const std::uint64_t size = checkedSize(spec.shape, element.size, UINT64_MAX);
    if (spec.kind == BufferSpec::Kind::Zeros)
        return {.element = element, .shape = spec.shape, .bytes = Bytes(size), .isZero = true};

    Array array{element, spec.shape, os::allocateForFilling(size)};
    if (spec.kind == BufferSpec::Kind::Fill || spec.kind == BufferSpec::Kind::List)
        repeatPattern(spec.values, array.bytes.span());
    else if (spec.kind == BufferSpec::Kind::Formula)
        fillByFormula(spec, array);
    else
        fillByPosition(spec, array);
    return array;
}

} // namespace clyde
