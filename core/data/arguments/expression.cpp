#include "data/arguments/expression.h"

#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/core.h>
#include <numbers>

namespace clyde {

class Formula::Parser {
public:
    Parser(Formula& formula, const Scope& scope, Division division,
           std::span<const std::string_view> unknowns)
        : formula_(formula), rest_(formula.text_), scope_(scope), division_(division),
          unknowns_(unknowns)
    {
    }

    void parse()
    {
        binary(0);
        if (!trim(rest_).empty())
            formula_.refuse(fmt::format("did not expect `{}`", excerpt(rest_, 20)));
    }

private:
    static constexpr int deepestNesting = 200;

    bool take(std::string_view symbol)
    {
        rest_ = trim(rest_);
        if (!rest_.starts_with(symbol))
            return false;
        rest_.remove_prefix(symbol.size());
        return true;
    }

    void add(const Operation& operation) { formula_.program_.push_back({&operation}); }
    void add(const Number& number)
    {
        formula_.program_.push_back({.constant = {exactValue(number), number.index() < 2}});
    }

    void binary(std::size_t level)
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
        binary(level + 1);
        while (!rest_.empty()) {
            const auto& ops = levels.at(level);
            const auto op = std::find_if(ops.begin(), ops.end(), [&](auto o) { return take(o); });
            if (op == ops.end())
                return;
            binary(level + 1);
            add(binaryOperator(*op, division_));
        }
    }

    void unary()
    {
        if (++depth_ > deepestNesting)
            formula_.refuse("it is nested too deeply");
        if (take("-")) {
            unary();
            add(negation());
        } else if (take("+")) {
            unary();
        } else {
            primary();
        }
        --depth_;
    }

    void close()
    {
        if (!take(")"))
            formula_.refuse("a `)` is missing");
    }

    void primary()
    {
        if (take("(")) {
            binary(0);
            return close();
        }
        const std::string word = takeWord();
        if (word.empty())
            formula_.refuse(rest_.empty() ? "a number or a name is missing at its end"
                                          : fmt::format("did not expect `{}`", excerpt(rest_, 20)));
        if (!isIdentifier(word.substr(0, 1)))
            return add(literal(word));
        if (take("("))
            return call(word);
        if (word == "pi")
            return add(std::numbers::pi);
        if (word == "true" || word == "false")
            return add(std::int64_t{word == "true" ? 1 : 0});
        if (const auto found = std::ranges::find(unknowns_, word); found != unknowns_.end())
            return formula_.program_.push_back({.unknown = found - unknowns_.begin()});
        const auto special = parseNumber(word);
        add(special ? *special : scope_(word));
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

    Number literal(const std::string& word) const
    {
        auto number = parseNumber(word);
        // Values are often pasted from C, with its suffixes.
        if (!number)
            number = parseNumber(word.substr(0, word.find_last_not_of("uUlLfF") + 1));
        if (!number)
            formula_.refuse(fmt::format("`{}` is not a number that fits a double", excerpt(word)));
        return *number;
    }

    void call(const std::string& name)
    {
        const std::span<const Operation> functions = expressionFunctions();
        const auto function = std::ranges::find(functions, name, &Operation::name);
        if (function == functions.end()) {
            const auto nameOf = [](const Operation& each) { return std::string(each.name); };
            formula_.refuse(fmt::format("there is no function `{}`. {}", name,
                                        suggestName(name, mapped(functions, nameOf))));
        }
        binary(0);
        if (function->operands == 2) {
            if (!take(","))
                formula_.refuse(fmt::format("`{}` takes two values", name));
            binary(0);
        }
        close();
        add(*function);
    }

    Formula& formula_;
    std::string_view rest_;
    const Scope& scope_;
    Division division_;
    std::span<const std::string_view> unknowns_;
    int depth_ = 0;
};

Formula::Formula(std::string_view text, const Scope& scope, Division division,
                 std::span<const std::string_view> unknowns)
    : text_(text)
{
    Parser(*this, scope, division, unknowns).parse();
    stack_.resize(program_.size());
}

void Formula::refuse(std::string_view cause) const
{
    throw Refusal(fmt::format("cannot work out `{}`: {}", excerpt(text_), cause));
}

Number Formula::operator()(std::span<const std::uint64_t> unknowns) const
{
    std::size_t height = 0;
    try {
        for (const auto& [operation, unknown, constant] : program_) {
            if (operation == nullptr) {
                stack_[height++] =
                    unknown ? Term{static_cast<long double>(unknowns[*unknown])} : constant;
                continue;
            }
            const Term last = stack_[height - 1];
            height -= operation->operands - 1;
            stack_[height - 1] = operation->work(stack_[height - 1], last);
        }
    } catch (const Refusal& refusal) {
        refuse(refusal.what());
    }
    const auto [value, isWhole] = stack_[0];
    if (!isWhole)
        return static_cast<double>(value);
    if (value < 0)
        return static_cast<std::int64_t>(value);
    return static_cast<std::uint64_t>(value);
}

std::string Formula::key() const
{
    std::string key = text_;
    for (const Instruction& instruction : program_)
        key += fmt::format("|{:a},{}", instruction.constant.value, instruction.constant.isWhole);
    return key;
}

Number evaluate(std::string_view text, const Scope& scope, Division division)
{
    // A lone literal keeps what arithmetic would lose: the sign of -0.0.
    if (const auto number = parseNumber(trim(text)))
        return *number;
    return Formula(text, scope, division)();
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
