#pragma once

#include "data/arguments/operations.h"
#include "model/number.h"

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace clyde {

/// Gives the value of a name in an expression, or refuses.
using Scope = std::function<Number(const std::string& name)>;

/// C's arithmetic, shifts and comparisons, `&&`, `||`, parentheses and a few functions. It is read
/// once, and can then be worked out for many values of its unknowns. Refuses on overflow.
class Formula {
public:
    /// Any name that is not among `unknowns` is looked up now.
    Formula(std::string_view text, const Scope& scope, Division division,
            std::span<const std::string_view> unknowns = {});

    Number operator()(std::span<const std::uint64_t> unknowns = {}) const;
    /// Equal only for formulas that give equal results.
    std::string key() const;

private:
    class Parser;
    /// Takes its operands off a stack, and puts its result there.
    struct Instruction {
        const Operation* operation = nullptr;
        /// Without an operation: the unknown with this index, or else the constant.
        std::optional<std::size_t> unknown;
        Term constant;
    };

    [[noreturn]] void refuse(std::string_view cause) const;

    std::string text_;
    std::vector<Instruction> program_;
    mutable std::vector<Term> stack_;
};

Number evaluate(std::string_view text, const Scope& scope, Division division = Division::Whole);

/// Refuses a result that is negative or not whole.
std::uint64_t evaluateSize(std::string_view text, const Scope& scope);

} // namespace clyde
