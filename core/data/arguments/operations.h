#pragma once

#include <span>
#include <string_view>

// The operators and functions of the argument language.
namespace clyde {

/// Whether `7 / 2` is 3 or 3.5. The type that the result is for decides.
enum class Division { Whole, Real };

/// A long double holds every 64-bit integer, so one type serves; `isWhole` keeps C's rules.
struct Term {
    long double value = 0;
    bool isWhole = true;
};

struct Operation {
    std::string_view name;
    unsigned operands = 2;
    /// One with a single operand ignores the second. Refuses with the bare cause.
    Term (*work)(Term, Term) = nullptr;
};

const Operation& binaryOperator(std::string_view symbol, Division division);
const Operation& negation();
std::span<const Operation> expressionFunctions();

} // namespace clyde
