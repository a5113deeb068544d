#include "model/launch.h"

#include "model/text.h"

#include <algorithm>

namespace clyde {

const Binding* findBinding(const Bindings& bindings, std::string_view name)
{
    const auto found = std::ranges::find(bindings, name, &Binding::name);
    return found == bindings.end() ? nullptr : &*found;
}

void setBinding(Bindings& bindings, std::string_view name, std::string text)
{
    Binding binding{std::string(name), std::move(text)};
    const auto found = std::ranges::find(bindings, name, &Binding::name);
    if (found == bindings.end())
        bindings.push_back(std::move(binding));
    else
        *found = std::move(binding);
}

void removeBinding(Bindings& bindings, std::string_view name)
{
    std::erase_if(bindings, [&](const Binding& binding) { return binding.name == name; });
}

void setDefine(Bindings& defines, std::string_view text)
{
    const auto equals = text.find('=');
    setBinding(defines, trim(text.substr(0, equals)),
               equals == std::string_view::npos ? "1" : std::string(text.substr(equals + 1)));
}

const std::vector<std::string>& controlKindNames()
{
    static const std::vector<std::string> names{"slider", "switch", "colour", "pointer"};
    return names;
}

const std::vector<std::string>& viewNames()
{
    static const std::vector<std::string> names{"table",  "picture", "plot", "histogram",
                                                "arrows", "points",  "wipe", "frames"};
    return names;
}

const std::vector<std::string>& colourMapNames()
{
    static const std::vector<std::string> names{"grey", "heat", "signed"};
    return names;
}

const std::vector<std::string>& deepGroupsNames()
{
    static const std::vector<std::string> names{"auto", "all", "ends"};
    return names;
}

DeepGroups deepGroupsNamed(std::string_view name)
{
    const auto& names = deepGroupsNames();
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw Refusal("The deep check's groups are " + listInWords(names, "or"));
    return static_cast<DeepGroups>(found - names.begin());
}

std::vector<Swap> swapsIn(std::string_view text)
{
    std::vector<Swap> swaps;
    for (const std::string& pair : split(text, ';')) {
        const std::vector<std::string> names = splitWords(replaceAll(pair, ",", " "));
        if (!names.empty())
            swaps.push_back({names[0], join({names.begin() + 1, names.end()}, ", ")});
    }
    return swaps;
}

std::string swapsText(const std::vector<Swap>& swaps)
{
    return join(mapped(swaps, [](const Swap& swap) { return swap.first + ", " + swap.second; }),
                "; ");
}

void chooseChecks(Launch& launch, const std::vector<std::string>& names)
{
    const Checks& chosen = launch.checks.emplace(checksNamed(names));
    launch.warningChecks.clear();
    for (const CheckInfo& info : allChecks())
        if (info.offered == Offered::WarnsInAll && chosen.contains(info.check) &&
            std::ranges::find(names, info.name, trim) == names.end())
            launch.warningChecks.insert(info.check);
}

std::vector<std::string> chosenCheckNames(const Launch& launch)
{
    Checks checks = launch.checks.value_or(defaultChecks());
    if (launch.warningChecks.empty())
        return checks.empty() ? std::vector<std::string>{"none"} : namesOf(checks);
    for (const Check check : checksNamed({"all"}))
        checks.erase(check);
    std::vector<std::string> names = namesOf(checks);
    names.insert(names.begin(), "all");
    return names;
}

std::vector<std::string> splitSizes(std::string_view text)
{
    if (trim(text).empty())
        return {};
    const bool isProduct = text.find_first_not_of("0123456789xX ") == std::string_view::npos &&
                           contains(lowercase(text), "x") && trim(text)[0] >= '1' &&
                           trim(text)[0] <= '9';
    std::vector<std::string> sizes(1);
    int depth = 0;
    for (const char c : text) {
        depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
        if (depth == 0 && (c == ',' || (isProduct && (c == 'x' || c == 'X'))))
            sizes.emplace_back();
        else
            sizes.back() += c;
    }
    for (std::string& size : sizes)
        size = std::string(trim(size));
    return sizes;
}

} // namespace clyde
