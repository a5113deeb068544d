#include "model/tuning.h"

#include "model/profile.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {

std::string_view nameOf(Candidate::Status status)
{
    constexpr std::array names{"ok", "wrong", "failed"};
    return names.at(static_cast<std::size_t>(status));
}

const Candidate* Tuning::winner() const
{
    return !candidates.empty() && candidates[0].status == Candidate::Status::Ok ? candidates.data()
                                                                                : nullptr;
}

Launch Tuning::applied(Launch launch, const Candidate& candidate) const
{
    for (const Binding& define : candidate.defines)
        setBinding(launch.defines, define.name, define.text);
    for (std::size_t step = 0; step < std::min(launch.steps.size(), searchesLocal.size()); ++step)
        if (const std::optional<Size3>& local = candidate.locals.at(step); searchesLocal[step])
            launch.steps[step].local = splitSizes(local ? sizeText(*local, dimensions[step]) : "");
    return launch;
}

std::vector<std::string> Tuning::headings() const
{
    std::vector<std::string> names = candidates.empty()
                                         ? std::vector<std::string>()
                                         : mapped(candidates[0].defines, &Binding::name);
    for (std::size_t step = 0; step < dimensions.size(); ++step)
        names.push_back(dimensions.size() == 1 ? "local" : fmt::format("local {}", step + 1));
    names.insert(names.end(), {"ms", "status", "problem"});
    return names;
}

std::vector<std::string> Tuning::cellsOf(const Candidate& candidate) const
{
    std::vector<std::string> cells = mapped(candidate.defines, &Binding::text);
    for (std::size_t step = 0; step < dimensions.size(); ++step) {
        const std::optional<Size3>& local = candidate.locals.at(step);
        cells.push_back(local ? replaceAll(sizeText(*local, dimensions[step]), ",", "x") : "auto");
    }
    cells.insert(cells.end(),
                 {candidate.kernelMs > 0 ? fmt::format("{:.4g}", candidate.kernelMs) : "",
                  std::string(nameOf(candidate.status)), candidate.problem});
    return cells;
}

std::string Tuning::outcomeText() const
{
    const std::string tried =
        fmt::format("Tried {} of {}.", candidates.size(),
                    counted(std::max(spaceSize, candidates.size()), "configuration"));
    const auto start = std::ranges::find(candidates, true, &Candidate::isStart);
    if (winner() == nullptr)
        return tried + " None is correct.";
    if (start == candidates.end() || start->status != Candidate::Status::Ok)
        return fmt::format("{} The best takes {}.", tried, durationText(winner()->kernelMs));
    return fmt::format("{} The best takes {}, and is {:.2f} times as fast as the starting one.",
                       tried, durationText(winner()->kernelMs),
                       start->kernelMs / winner()->kernelMs);
}

} // namespace clyde
