#include "data/arguments/operations.h"

#include "model/finding.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

Term checkedTerm(long double value, bool isWhole)
{
    if (isWhole && (value >= 0x1p64L || value < -0x1p63L))
        throw Refusal("it overflows 64 bits");
    if (std::isfinite(value) && std::isinf(static_cast<double>(value)))
        throw Refusal("it overflows a double");
    return {value, isWhole};
}

template <typename Work>
Term exactly(Term a, Term b)
{
    return checkedTerm(Work()(a.value, b.value), a.isWhole && b.isWhole);
}

template <typename Test>
Term truthOf(Term a, Term b)
{
    return {Test()(a.value, b.value) ? 1.0L : 0.0L};
}

template <double (*Work)(double)>
Term realOf(Term a, Term /*unused*/)
{
    return {Work(static_cast<double>(a.value)), false};
}

template <double (*Work)(double, double)>
Term realOfTwo(Term a, Term b)
{
    return {Work(static_cast<double>(a.value), static_cast<double>(b.value)), false};
}

Term remainderOf(Term a, Term b)
{
    if (b.value == 0)
        throw Refusal("it divides by zero");
    return {std::fmod(a.value, b.value), a.isWhole && b.isWhole};
}

Term realQuotient(Term a, Term b)
{
    if (b.value == 0)
        throw Refusal("it divides by zero");
    return checkedTerm(a.value / b.value, false);
}

Term wholeQuotient(Term a, Term b)
{
    return a.isWhole && b.isWhole ? checkedTerm((a.value - remainderOf(a, b).value) / b.value, true)
                                  : realQuotient(a, b);
}

template <int Direction>
Term shifted(Term a, Term b)
{
    if (!a.isWhole || !b.isWhole || b.value < 0)
        throw Refusal("a shift needs whole numbers, and a count that is not negative");
    const int count = static_cast<int>(std::min(b.value, 200.0L));
    return checkedTerm(std::floor(std::ldexp(a.value, Direction * count)), true);
}

Term roundedUp(Term a, Term b)
{
    const Term remainder = remainderOf(a, b);
    return remainder.value == 0 ? a : exactly<std::plus<>>(exactly<std::minus<>>(a, remainder), b);
}

} // namespace

const Operation& binaryOperator(std::string_view symbol, Division division)
{
    static constexpr Operation whole{"/", 2, wholeQuotient};
    static constexpr auto operators =
        std::to_array<Operation>({{"||", 2, truthOf<std::logical_or<>>},
                                  {"&&", 2, truthOf<std::logical_and<>>},
                                  {"==", 2, truthOf<std::equal_to<>>},
                                  {"!=", 2, truthOf<std::not_equal_to<>>},
                                  {"<=", 2, truthOf<std::less_equal<>>},
                                  {">=", 2, truthOf<std::greater_equal<>>},
                                  {"<", 2, truthOf<std::less<>>},
                                  {">", 2, truthOf<std::greater<>>},
                                  {"<<", 2, shifted<1>},
                                  {">>", 2, shifted<-1>},
                                  {"+", 2, exactly<std::plus<>>},
                                  {"-", 2, exactly<std::minus<>>},
                                  {"*", 2, exactly<std::multiplies<>>},
                                  {"/", 2, realQuotient},
                                  {"%", 2, remainderOf}});
    return symbol == "/" && division == Division::Whole
               ? whole
               : *std::ranges::find(operators, symbol, &Operation::name);
}

const Operation& negation()
{
    static constexpr Operation minus{"-", 1,
                                     [](Term a, Term) { return checkedTerm(-a.value, a.isWhole); }};
    return minus;
}

std::span<const Operation> expressionFunctions()
{
    static constexpr auto functions = std::to_array<Operation>(
        {{"min", 2, [](Term a, Term b) { return a.value < b.value ? a : b; }},
         {"max", 2, [](Term a, Term b) { return a.value < b.value ? b : a; }},
         {"round_up", 2, roundedUp},
         {"sqrt", 1,
          [](Term a, Term) {
              return Term{std::sqrt(a.value), false};
          }},
         {"floor", 1,
          [](Term a, Term) { return checkedTerm(std::floor(a.value), std::isfinite(a.value)); }},
         {"ceil", 1,
          [](Term a, Term) { return checkedTerm(std::ceil(a.value), std::isfinite(a.value)); }},
         {"abs", 1,
          [](Term a, Term) {
              return Term{std::abs(a.value), a.isWhole};
          }},
         {"exp", 1, realOf<std::exp>},
         {"log", 1, realOf<std::log>},
         {"sin", 1, realOf<std::sin>},
         {"cos", 1, realOf<std::cos>},
         {"pow", 2, realOfTwo<std::pow>},
         {"hypot", 2, realOfTwo<std::hypot>},
         {"atan2", 2, realOfTwo<std::atan2>}});
    return functions;
}

} // namespace clyde
