#include "tasks/search_space.h"

#include "data/arguments/expression.h"
#include "data/arguments/value_spec.h"
#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <random>
#include <utility>

namespace clyde {
namespace {

std::vector<std::string> valuesOf(const Binding& define)
{
    std::vector<std::string> values;
    for (const std::string_view value : splitItems(define.text))
        if (!trim(value).empty() && std::ranges::find(values, trim(value)) == values.end())
            values.emplace_back(trim(value));
    if (values.empty())
        throw Refusal(fmt::format("`{0}` is varied over no values: write {0}=1,2,4", define.name),
                      define.where);
    return values;
}

/// Whether the expression uses a varied define, by itself or through variables.
bool isVaried(std::string text, const Launch& launch, std::size_t depth = 0)
{
    std::ranges::replace_if(text, std::not_fn(isIdentifierCharacter), ' ');
    return std::ranges::any_of(splitWords(text), [&](const std::string& name) {
        const Binding* other = findBinding(launch.variables, name);
        other = other != nullptr ? other : findBinding(launch.defines, name);
        return findBinding(launch.tune.vary, name) != nullptr ||
               (other != nullptr && depth < 8 && isVaried(other->text, launch, depth + 1));
    });
}

bool meetsConstraints(const Launch& launch, const Candidate& candidate)
{
    int depth = 0;
    const Scope scope = [&](const std::string& name) -> Number {
        for (const Bindings* bindings : {&candidate.defines, &launch.variables, &launch.defines})
            if (const Binding* known = findBinding(*bindings, name);
                known != nullptr && ++depth < 1000)
                return evaluate(known->text, scope);
        if (name == "lx" || name == "ly" || name == "lz")
            return candidate.locals.back()
                .value_or(Size3{1, 1, 1})
                .at(static_cast<std::size_t>(name[1] - 'x'));
        throw Refusal(fmt::format(
            "A constraint uses `{}`, which is no define or variable, nor lx, ly or lz", name));
    };
    return std::ranges::all_of(launch.tune.constraints, [&](const std::string& constraint) {
        return toDouble(evaluate(constraint, scope)) != 0;
    });
}

class SpaceBuilder {
public:
    SpaceBuilder(const Launch& launch, const Report& plan) : launch_(launch)
    {
        Candidate start{.isStart = true};
        for (const Binding& define : launch.tune.vary) {
            values_.push_back(valuesOf(define));
            start.defines.push_back({define.name, findBinding(launch.defines, define.name)->text});
        }
        for (std::size_t i = 0; i < plan.steps.size(); ++i) {
            const NDRange& range = *plan.steps[i].range;
            const bool isFixed =
                std::ranges::find(plan.program.kernels, plan.steps[i].kernel, &Signature::name)
                    ->requiredLocal ||
                isVaried(join(launch.steps.at(i).local, " "), launch) ||
                (launch.steps[i].runsOnce && plan.frames && plan.frames->asked > 1);
            space_.shape.searchesLocal.push_back(!isFixed);
            space_.shape.dimensions.push_back(range.dimensions);
            locals_.push_back(isFixed ? std::vector{Size3()}
                                      : validLocalSizes(range, plan.device->limits()));
            start.locals.push_back(range.local);
        }
        add(start);
    }

    SearchSpace build(unsigned seed)
    {
        // Of a space too large to list, a random part stands for the whole.
        constexpr std::uint64_t mostListed = 100'000;
        Shape lengths;
        for (const auto& values : values_)
            lengths.push_back(values.size());
        for (const auto& sizes : locals_)
            lengths.push_back(sizes.size());
        const std::uint64_t all = checkedProduct(lengths).value_or(UINT64_MAX);
        std::mt19937_64 random(seed);
        for (std::uint64_t i = 0; i < std::min(all, mostListed); ++i)
            if (Candidate candidate = numbered(all <= mostListed ? i : random() % all);
                meetsConstraints(launch_, candidate))
                add(std::move(candidate));
        space_.shape.spaceSize = space_.candidates.size();
        return std::move(space_);
    }

private:
    Candidate numbered(std::uint64_t number) const
    {
        Candidate candidate = space_.candidates[0];
        candidate.isStart = false;
        const auto pick = [&](const auto& choices) {
            return choices[std::exchange(number, number / choices.size()) % choices.size()];
        };
        for (std::size_t i = 0; i < values_.size(); ++i)
            candidate.defines[i].text = pick(values_[i]);
        for (std::size_t step = 0; step < locals_.size(); ++step)
            if (space_.shape.searchesLocal[step])
                candidate.locals[step] = pick(locals_[step]);
        return candidate;
    }

    void add(Candidate candidate)
    {
        if (!known_.insert(space_.shape.cellsOf(candidate)).second)
            return;
        std::vector<double>& position = space_.positions.emplace_back();
        for (std::size_t i = 0; i < values_.size(); ++i)
            position.push_back(
                static_cast<double>(std::ranges::find(values_[i], candidate.defines[i].text) -
                                    values_[i].begin()) /
                static_cast<double>(std::max<std::size_t>(values_[i].size() - 1, 2)));
        for (std::size_t step = 0; step < locals_.size(); ++step)
            for (std::size_t axis = 0;
                 axis < space_.shape.dimensions[step] && space_.shape.searchesLocal[step]; ++axis)
                position.push_back(std::log2(static_cast<double>(
                                       candidate.locals[step].value_or(Size3{64, 1, 1}).at(axis))) /
                                   8);
        space_.candidates.push_back(std::move(candidate));
    }

    const Launch& launch_;
    std::vector<std::vector<std::string>> values_;
    std::vector<std::vector<Size3>> locals_;
    std::set<std::vector<std::string>> known_;
    SearchSpace space_;
};

} // namespace

Launch startOfSearch(Launch launch)
{
    for (const Binding& define : launch.tune.vary)
        if (const std::string first = valuesOf(define)[0];
            findBinding(launch.defines, define.name) == nullptr)
            setBinding(launch.defines, define.name, first);
    return launch;
}

SearchSpace searchSpaceOf(const Launch& launch, const Report& plan, unsigned seed)
{
    return SpaceBuilder(launch, plan).build(seed);
}

} // namespace clyde
