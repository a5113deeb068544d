#pragma once

#include "model/number.h"

#include <cmath>
#include <limits>
#include <utility>

namespace clyde {

/// The one rule for a safe conversion. A floating-point target may round but not overflow; an
/// integer target must hold the value exactly.
template <typename To, typename From>
bool narrow(From from, To& to)
{
    if constexpr (!std::is_integral_v<To>) {
        if constexpr (std::is_same_v<To, Half>)
            to = Half(static_cast<double>(from));
        else
            to = static_cast<To>(from);
        return !std::isinf(arithmetic(to)) || std::isinf(static_cast<double>(from));
    } else if constexpr (std::is_integral_v<From>) {
        to = static_cast<To>(from); // NOLINT(bugprone-signed-char-misuse): a number, not a letter
        return std::in_range<To>(from);
    } else {
        const auto value = static_cast<double>(from);
        const double pastLargest = std::ldexp(1.0, std::numeric_limits<To>::digits);
        if (!(value >= static_cast<double>(std::numeric_limits<To>::min()) && value < pastLargest))
            return false;
        to = static_cast<To>(value);
        return static_cast<double>(to) == value;
    }
}

} // namespace clyde
