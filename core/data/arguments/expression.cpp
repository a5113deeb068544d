#include "data/arguments/expression.h"

#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/core.h>
#include <map>
#include <numbers>

namespace clyde {
namespace {

/// A long double holds every 64-bit integer, so one type serves; `isWhole` keeps C's rules.
struct Term {
    long double value = 0;
    bool isWhole = true;
};

class ExpressionParser {
public:
    ExpressionParser(std::string_view text, const Scope& scope, Division division)
        : text_(text), rest_(text), scope_(scope), division_(division)
    {
    }

    Number parse()
    {
        const Term result = binary(0);
        if (!trim(rest_).empty())
            refuse(fmt::format("did not expect `{}`", excerpt(rest_, 20)));
        if (!result.isWhole)
            return static_cast<double>(result.value);
        if (result.value < 0)
            return static_cast<std::int64_t>(result.value);
        return static_cast<std::uint64_t>(result.value);
    }

private:
    static constexpr int deepestNesting = 200;

    [[noreturn]] void refuse(std::string_view cause) const
    {
        throw Refusal(fmt::format("cannot work out `{}`: {}", excerpt(text_), cause));
    }

    bool take(std::string_view symbol)
    {
        rest_ = trim(rest_);
        if (!rest_.starts_with(symbol))
            return false;
        rest_.remove_prefix(symbol.size());
        return true;
    }

    Term checked(long double value, bool isWhole) const
    {
        if (isWhole && (value >= 0x1p64L || value < -0x1p63L))
            refuse("it overflows 64 bits");
        if (std::isfinite(value) && std::isinf(static_cast<double>(value)))
            refuse("it overflows a double");
        return {value, isWhole};
    }

    Term apply(std::string_view op, Term a, Term b) const
    {
        const bool isWhole = a.isWhole && b.isWhole;
        const std::map<std::string_view, bool> truths{{"||", a.value != 0 || b.value != 0},
                                                      {"&&", a.value != 0 && b.value != 0},
                                                      {"==", a.value == b.value},
                                                      {"!=", a.value != b.value},
                                                      {"<=", a.value <= b.value},
                                                      {">=", a.value >= b.value},
                                                      {"<", a.value < b.value},
                                                      {">", a.value > b.value}};
        if (truths.contains(op))
            return {truths.at(op) ? 1.0L : 0.0L, true};
        if (op == "+" || op == "-")
            return checked(op == "+" ? a.value + b.value : a.value - b.value, isWhole);
        if (op == "*")
            return checked(a.value * b.value, isWhole);
        if (op == "/" || op == "%") {
            if (b.value == 0)
                refuse("it divides by zero");
            const long double remainder = std::fmod(a.value, b.value);
            if (op == "%")
                return {remainder, isWhole};
            return isWhole && division_ == Division::Whole
                       ? checked((a.value - remainder) / b.value, true)
                       : checked(a.value / b.value, false);
        }
        if (!isWhole || b.value < 0)
            refuse("a shift needs whole numbers, and a count that is not negative");
        const int count = static_cast<int>(std::min(b.value, 200.0L));
        return checked(std::floor(std::ldexp(a.value, op == "<<" ? count : -count)), true);
    }

    Term binary(std::size_t level)
    {
        static const std::array<std::vector<std::string_view>, 7> levels{{{"||"},
                                                                          {"&&"},
                                                                          {"==", "!="},
                                                                          {"<=", ">=", "<", ">"},
                                                                          {"<<", ">>"},
                                                                          {"+", "-"},
                                                                          {"*", "/", "%"}}};
        if (level == levels.size())
            return unary();
        Term left = binary(level + 1);
        for (;;) {
            const auto& ops = levels.at(level);
            const auto op = std::find_if(ops.begin(), ops.end(), [&](auto o) { return take(o); });
            if (op == ops.end())
                return left;
            left = apply(*op, left, binary(level + 1));
        }
    }

    Term unary()
    {
        if (++depth_ > deepestNesting)
            refuse("it is nested too deeply");
        Term term;
        if (take("-")) {
            term = unary();
            term = checked(-term.value, term.isWhole);
        } else {
            term = take("+") ? unary() : primary();
        }
        --depth_;
        return term;
    }

    void close()
    {
        if (!take(")"))
            refuse("a `)` is missing");
    }

    Term primary()
    {
        if (take("(")) {
            const Term inner = binary(0);
            close();
            return inner;
        }
        const std::string word = takeWord();
        if (word.empty())
            refuse(rest_.empty() ? "a number or a name is missing at its end"
                                 : fmt::format("did not expect `{}`", excerpt(rest_, 20)));
        if (!isIdentifier(word.substr(0, 1)))
            return literal(word);
        if (take("("))
            return call(word);
        if (word == "pi")
            return {std::numbers::pi, false};
        if (word == "true" || word == "false")
            return {word == "true" ? 1.0L : 0.0L, true};
        const auto special = parseNumber(word);
        return termOf(special ? *special : scope_(word));
    }

    std::string takeWord()
    {
        const bool isNumber = !rest_.empty() && !isIdentifier(rest_.substr(0, 1));
        const std::string_view exponents = lowercase(rest_.substr(0, 2)) == "0x" ? "pP" : "eE";
        std::size_t size = 0;
        while (size < rest_.size() &&
               (isIdentifierCharacter(rest_[size]) || rest_[size] == '.' ||
                (isNumber && size > 0 && contains("+-", rest_.substr(size, 1)) &&
                 contains(exponents, rest_.substr(size - 1, 1)))))
            ++size;
        std::string word(rest_.substr(0, size));
        rest_.remove_prefix(size);
        return word;
    }

    static Term termOf(const Number& number) { return {exactValue(number), number.index() < 2}; }

    Term literal(const std::string& word) const
    {
        auto number = parseNumber(word);
        // Values are often pasted from C, with its suffixes.
        if (!number)
            number = parseNumber(word.substr(0, word.find_last_not_of("uUlLfF") + 1));
        if (!number)
            refuse(fmt::format("`{}` is not a number that fits a double", excerpt(word)));
        return termOf(*number);
    }

    Term call(const std::string& name)
    {
        const Term a = binary(0);
        if (name == "sqrt" || name == "floor" || name == "ceil") {
            close();
            if (name == "sqrt")
                return {std::sqrt(a.value), false};
            return checked(name == "floor" ? std::floor(a.value) : std::ceil(a.value),
                           std::isfinite(a.value));
        }
        const std::vector<std::string> names{"min", "max", "round_up", "sqrt", "floor", "ceil"};
        if (std::ranges::find(names, name) == names.end())
            refuse(fmt::format("there is no function `{}`. {}", name, suggestName(name, names)));
        if (!take(","))
            refuse(fmt::format("`{}` takes two values", name));
        const Term b = binary(0);
        close();
        if (name != "round_up")
            return (a.value < b.value) == (name == "min") ? a : b;
        const Term remainder = apply("%", a, b);
        return remainder.value == 0 ? a : apply("+", apply("-", a, remainder), b);
    }

    std::string_view text_;
    std::string_view rest_;
    const Scope& scope_;
    Division division_;
    int depth_ = 0;
};

} // namespace

Number evaluate(std::string_view text, const Scope& scope, Division division)
{
    // A lone literal keeps what arithmetic would lose: the sign of -0.0.
    if (const auto number = parseNumber(trim(text)))
        return *number;
    return ExpressionParser(text, scope, division).parse();
}

std::uint64_t evaluateSize(std::string_view text, const Scope& scope)
{
    const Number number = evaluate(text, scope);
    const long double value = exactValue(number);
    if (value >= 0x1p64L)
        throw Refusal(fmt::format("the size `{}` overflows 64 bits", excerpt(text)));
    if (!(value >= 0) || value != std::floor(value))
        throw Refusal(fmt::format("`{}` is {}, but a size is a whole number that is not negative",
                                  excerpt(text), toText(number)));
    return static_cast<std::uint64_t>(value);
}

} // namespace clyde
