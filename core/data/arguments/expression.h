#pragma once

#include "model/number.h"

#include <functional>
#include <string_view>

namespace clyde {

/// Gives the value of a name in an expression, or refuses.
using Scope = std::function<Number(const std::string& name)>;

/// Whether `7 / 2` is 3 or 3.5. The type that the result is for decides.
enum class Division { Whole, Real };

/// Evaluates C's arithmetic, shifts and comparisons, `&&`, `||`, parentheses and a few functions.
/// Refuses on overflow.
Number evaluate(std::string_view text, const Scope& scope, Division division = Division::Whole);

/// Refuses a result that is negative or not whole.
std::uint64_t evaluateSize(std::string_view text, const Scope& scope);

} // namespace clyde
