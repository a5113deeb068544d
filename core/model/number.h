#pragma once

#include "model/type.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <variant>

namespace clyde {

/// IEEE binary16, as OpenCL stores it.
struct Half {
    std::uint16_t bits = 0;

    Half() = default;
    /// Rounds to the nearest, ties to even.
    explicit Half(double value);
    explicit operator float() const;
};

/// Any scalar's value, exactly. A float stays a float, so that 0.1f prints as 0.1.
using Number = std::variant<std::int64_t, std::uint64_t, float, double>;

Number loadNumber(const std::byte* at, Scalar scalar);

/// False, with nothing stored, if the value would change by more than rounding.
bool storeNumber(const Number& number, std::byte* at, Scalar scalar);

/// Why `storeNumber` refuses: "300 does not fit a uchar (0 to 255)".
std::string whyNotStorable(const Number& number, Scalar scalar);

/// Exact for every 64-bit integer and every double.
long double exactValue(const Number& number);
double toDouble(const Number& number);

/// The shortest text that reads back as the same value, whatever the locale.
std::string toText(const Number& number);

/// Of an integer, with its sign extended.
std::uint64_t integerBitsAt(const std::byte* at, Scalar scalar);

/// Decimal, hexadecimal, `nan` or `inf`, whatever the locale. Nothing unless all of it is a number.
std::optional<Number> parseNumber(std::string_view text);

/// A whole value in the syntax of arguments: `5`, `(1, 2)`, `{mass = 1.5, id = 7}`.
std::string valueText(const std::byte* at, const Type& type);

template <typename T>
T loadAs(const std::byte* at)
{
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

template <typename T>
void storeAs(std::byte* at, T value)
{
    std::memcpy(at, &value, sizeof value);
}

/// Calls `visitor` with a value of the C++ type that holds `scalar`, so that a loop over a whole
/// buffer chooses its type once.
template <typename Visitor>
decltype(auto) visitScalar(Scalar scalar, Visitor&& visitor)
{
    switch (scalar) {
    case Scalar::Char:
        return visitor(std::int8_t{});
    case Scalar::UChar:
        return visitor(std::uint8_t{});
    case Scalar::Short:
        return visitor(std::int16_t{});
    case Scalar::UShort:
        return visitor(std::uint16_t{});
    case Scalar::Int:
        return visitor(std::int32_t{});
    case Scalar::UInt:
        return visitor(std::uint32_t{});
    case Scalar::Long:
        return visitor(std::int64_t{});
    case Scalar::ULong:
        return visitor(std::uint64_t{});
    case Scalar::Half:
        return visitor(Half{});
    case Scalar::Float:
        return visitor(float{});
    case Scalar::Double:
        break;
    }
    return visitor(double{});
}

/// A value that arithmetic works on: a Half becomes a float, and all else stays as it is.
template <typename T>
auto arithmetic(T value)
{
    if constexpr (std::is_same_v<T, Half>)
        return static_cast<float>(value);
    else
        return value;
}

} // namespace clyde
