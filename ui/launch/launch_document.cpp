#include "ui/launch/launch_document.h"

#include "data/arguments/buffer_spec.h"
#include "data/launches/launch_file.h"
#include "os/files.h"
#include "plan/launch_edits.h"

#include <algorithm>
#include <filesystem>

namespace clyde::ui {

LaunchDocument::LaunchDocument()
{
    setContents({});
}

void LaunchDocument::setContents(Contents contents)
{
    contents_ = std::move(contents);
    plan_ = std::make_shared<const Report>();
    stepIndex_ = 0;
    earlierSteps_.clear();
    refit();
    emit edited();
}

void LaunchDocument::setPlan(SharedReport plan)
{
    // Half-typed text often has no kernel; the panels would only flicker.
    const auto isBuildError = [](const Finding& finding) {
        return finding.kind == FindingKind::Build && finding.severity == Severity::Error;
    };
    const bool isBroken = plan->wasStopped || std::ranges::any_of(plan->findings, isBuildError);
    if (isBroken && !plan_->program.kernels.empty())
        return;
    plan_ = std::move(plan);
    refit();
}

void LaunchDocument::refit()
{
    fitted_ = fittedToSource(contents_.launch, plan_->program.kernels);
    if (fitted_.steps.empty())
        fitted_.steps.emplace_back();
    stepIndex_ = std::min(stepIndex_, fitted_.steps.size() - 1);
    emit changed();
}

const StepReport* LaunchDocument::plannedStep() const
{
    if (stepIndex_ >= plan_->steps.size())
        return nullptr;
    const StepReport& planned = plan_->steps[stepIndex_];
    return step().kernel.empty() || planned.kernel == step().kernel ? &planned : nullptr;
}

const Signature* LaunchDocument::kernel() const
{
    const StepReport* planned = plannedStep();
    const auto found =
        std::ranges::find(plan_->program.kernels,
                          planned != nullptr ? planned->kernel : step().kernel, &Signature::name);
    return found == plan_->program.kernels.end() ? nullptr : &*found;
}

void LaunchDocument::edit(const std::function<void(Launch&)>& change)
{
    fitted_.followsSource = contents_.launch.followsSource;
    change(fitted_);
    contents_.launch = fitted_;
    contents_.isModified = true;
    refit();
    emit edited();
}

std::string LaunchDocument::withFileFound(const std::string& spec) const
{
    return withPathChanged(spec, [this](const std::string& path) {
        for (const std::string& neighbour : {contents_.file, fitted_.source}) {
            const auto beside = std::filesystem::path(neighbour).parent_path() / path;
            if (std::error_code ignored; !neighbour.empty() && exists(beside, ignored))
                return beside.string();
        }
        return path;
    });
}

void LaunchDocument::editStep(const std::function<void(Step&)>& change)
{
    edit([&](Launch& launch) { change(launch.steps.at(stepIndex_)); });
}

void LaunchDocument::selectStep(std::size_t index)
{
    stepIndex_ = index;
    refit();
}

void LaunchDocument::chooseKernel(const std::string& name)
{
    if (name == step().kernel)
        return;
    edit([&](Launch& launch) {
        Step& step = launch.steps.at(stepIndex_);
        earlierSteps_[step.kernel] = step;
        if (launch.steps.size() == 1 && earlierSteps_.contains(name)) {
            step = earlierSteps_[name];
            return;
        }
        step.kernel = name;
        step.arguments.clear();
        chainToPreviousStep(launch, stepIndex_, *plan_);
    });
}

void LaunchDocument::addStep()
{
    edit([&](Launch& launch) {
        // The next kernel of the file is the likeliest next step.
        const std::vector<Signature>& kernels = plan_->program.kernels;
        Step step{.kernel = launch.steps.back().kernel};
        const auto last = std::ranges::find(kernels, step.kernel, &Signature::name);
        if (last != kernels.end() && last + 1 != kernels.end())
            step.kernel = (last + 1)->name;
        launch.steps.push_back(step);
        stepIndex_ = launch.steps.size() - 1;
        chainToPreviousStep(launch, stepIndex_, *plan_);
    });
}

void LaunchDocument::removeStep()
{
    if (fitted_.steps.size() > 1)
        edit([&](Launch& launch) {
            launch.steps.erase(launch.steps.begin() + static_cast<std::ptrdiff_t>(stepIndex_));
        });
}

void LaunchDocument::moveStep(std::size_t from, std::size_t to)
{
    stepIndex_ = to;
    edit([&](Launch& launch) { std::swap(launch.steps.at(from), launch.steps.at(to)); });
}

void LaunchDocument::saveAs(const std::string& file)
{
    writeLaunchFile(withGuesses(fitted_, *plan_), file);
    contents_.file = file;
    contents_.stamp = os::fileStamp(file);
    contents_.isModified = false;
    emit changed();
}

} // namespace clyde::ui
