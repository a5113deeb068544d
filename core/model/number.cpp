#include "model/number.h"

#include "model/narrowing.h"
#include "model/text.h"

#include <charconv>
#include <fmt/core.h>

namespace clyde {
namespace {

template <typename T, typename... Base>
std::optional<T> parseWhole(std::string_view text, Base... base)
{
    T value{};
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), value, base...);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

} // namespace

Half::Half(double value) : bits(std::signbit(value) ? 0x8000 : 0)
{
    const double size = std::fabs(value);
    if (std::isnan(value)) {
        bits |= 0x7E00U;
    } else if (size >= 65520) {
        bits |= 0x7C00U;
    } else {
        const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
        // The leading one, and a carry out of rounding, both add into the exponent's field.
        const auto steps = static_cast<unsigned>(std::nearbyint(std::ldexp(size, 10 - exponent)));
        bits |= static_cast<std::uint16_t>(static_cast<unsigned>(exponent + 14) * 1024U + steps);
    }
}

Half::operator float() const
{
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023U);
    float size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31)
        size = fraction == 0 ? std::numeric_limits<float>::infinity()
                             : std::numeric_limits<float>::quiet_NaN();
    return (bits & 0x8000U) != 0 ? -size : size;
}

Number loadNumber(const std::byte* at, Scalar scalar)
{
    return visitScalar(scalar, [at]<typename T>(T) -> Number {
        if constexpr (!std::is_integral_v<T>)
            return arithmetic(loadAs<T>(at));
        else if constexpr (std::is_signed_v<T>)
            return std::int64_t{loadAs<T>(at)};
        else
            return std::uint64_t{loadAs<T>(at)};
    });
}

bool storeNumber(const Number& number, std::byte* at, Scalar scalar)
{
    return visitScalar(scalar, [&](auto stored) {
        if (!std::visit([&](auto value) { return narrow(value, stored); }, number))
            return false;
        storeAs(at, stored);
        return true;
    });
}

std::string whyNotStorable(const Number& number, Scalar scalar)
{
    const std::string_view name = infoOf(scalar).name;
    const std::string_view article = scalar == Scalar::Int ? "an" : "a";
    const double value = toDouble(number);
    if (!isFloating(scalar) && (!std::isfinite(value) || value != std::floor(value)))
        return fmt::format("{} is not a whole number, so it does not fit {} {}", toText(number),
                           article, name);
    const std::string range = visitScalar(scalar, []<typename T>(T) -> std::string {
        if constexpr (std::is_same_v<T, Half>)
            return "-65504 to 65504";
        else
            return fmt::format("{} to {}", +std::numeric_limits<T>::lowest(),
                               +std::numeric_limits<T>::max());
    });
    return fmt::format("{} does not fit {} {} ({})", toText(number), article, name, range);
}

long double exactValue(const Number& number)
{
    static_assert(std::numeric_limits<long double>::digits >= 64);
    return std::visit([](auto value) { return static_cast<long double>(value); }, number);
}

double toDouble(const Number& number)
{
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::uint64_t integerBitsAt(const std::byte* at, Scalar scalar)
{
    const ScalarInfo& info = infoOf(scalar);
    std::uint64_t bits = 0;
    std::memcpy(&bits, at, info.size);
    const std::uint64_t sign = info.kind == 'i' ? std::uint64_t{1} << (8 * info.size - 1) : 0;
    return (bits ^ sign) - sign;
}

std::string toText(const Number& number)
{
    if (std::isnan(toDouble(number)))
        return "nan";
    return std::visit([](auto value) { return fmt::format("{}", value); }, number);
}

std::optional<Number> parseNumber(std::string_view text)
{
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+'))
        text.remove_prefix(1);
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    if (hex)
        text.remove_prefix(2);
    if (text.empty() || text[0] == '-')
        return std::nullopt;

    if (const auto size = parseWhole<std::uint64_t>(text, hex ? 16 : 10)) {
        if (!negative)
            return *size;
        if (*size > 0 && *size <= std::uint64_t{1} << 63U)
            return static_cast<std::int64_t>(0 - *size);
    }
    const auto real =
        parseWhole<double>(text, hex ? std::chars_format::hex : std::chars_format::general);
    if (!real)
        return std::nullopt;
    return negative ? -*real : *real;
}

std::string valueText(const std::byte* at, const Type& type)
{
    std::vector<std::string> parts;
    switch (type.kind) {
    case Type::Kind::Scalar:
        return toText(loadNumber(at, type.scalar));
    case Type::Kind::Vector:
        for (std::uint64_t lane = 0; lane < type.count; ++lane)
            parts.push_back(toText(loadNumber(at + lane * infoOf(type.scalar).size, type.scalar)));
        return "(" + join(parts, ", ") + ")";
    case Type::Kind::Array:
        for (std::uint64_t i = 0; i < type.count; ++i)
            parts.push_back(valueText(at + i * type.fields[0].type.size, type.fields[0].type));
        return "[" + join(parts, ", ") + "]";
    case Type::Kind::Struct:
        for (const Field& field : type.fields)
            parts.push_back(field.name + " = " + valueText(at + field.offset, field.type));
        return "{" + join(parts, ", ") + "}";
    case Type::Kind::Opaque:
        break;
    }
    return "?";
}

} // namespace clyde
