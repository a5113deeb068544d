#include "ui/launch/launch_document.h"

#include "data/arguments/buffer_spec.h"
#include "plan/controls.h"
#include "plan/launch_edits.h"
#include "ui/style/settings.h"

#include <algorithm>
#include <filesystem>

namespace clyde::ui {

namespace {

constexpr auto pythonKey = "python/allowed";

} // namespace

bool isPythonAllowedFor(const std::string& file)
{
    return openSettings().value(pythonKey).toStringList().contains(QString::fromStdString(file));
}

LaunchDocument::LaunchDocument()
{
    controlRests_.setSingleShot(true);
    controlRests_.setInterval(300);
    connect(&controlRests_, &QTimer::timeout, this, [this] { editQuietly([](Launch&) {}); });
    setContents({});
}

void LaunchDocument::setContents(Contents contents)
{
    Report known;
    if (contents.launch.source == contents_.launch.source && plan_)
        known = {.device = plan_->device, .program = {.kernels = plan_->program.kernels}};
    plan_ = std::make_shared<const Report>(std::move(known));
    stepIndex_ = 0;
    controlRests_.stop();
    takeText(std::move(contents));
}

void LaunchDocument::takeText(Contents contents)
{
    restate(std::move(contents));
    emit edited();
}

void LaunchDocument::restate(Contents contents)
{
    contents_ = std::move(contents);
    refit();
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
    followRename(std::exchange(plan_, std::move(plan))->program.kernels);
    refit();
    emit planned();
}

void LaunchDocument::followRename(const std::vector<Signature>& old)
{
    const std::vector<Signature>& now = plan_->program.kernels;
    const auto [was, is] = std::ranges::mismatch(old, now, {}, &Signature::name, &Signature::name);
    if (!contents_.launch.followsSource || contents_.problem || old.size() != now.size() ||
        was == old.end() || kernelNamed(was->name) != nullptr ||
        was->parameterNames() != is->parameterNames() ||
        std::ranges::count(contents_.launch.steps, was->name, &Step::kernel) == 0)
        return;
    for (Step& step : contents_.launch.steps)
        step.kernel = step.kernel == was->name ? is->name : step.kernel;
    fitted_ = contents_.launch;
    emit editedInPanel();
    if (now.size() > 1)
        emit edited();
}

const Signature* LaunchDocument::kernelNamed(const std::string& name) const
{
    const auto found = std::ranges::find(plan_->program.kernels, name, &Signature::name);
    return found == plan_->program.kernels.end() ? nullptr : &*found;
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
    return kernelNamed(planned != nullptr ? planned->kernel : step().kernel);
}

void LaunchDocument::edit(const std::function<void(Launch&)>& change)
{
    const bool isHeld = contents_.problem.has_value();
    editQuietly(change);
    if (!isHeld)
        emit edited();
}

void LaunchDocument::moveControl(const Binding& value)
{
    for (Launch* launch : {&contents_.launch, &fitted_})
        setControlValue(*launch, plan_->program.kernels, value);
    controlRests_.start();
    emit controlMoved(value);
}

bool LaunchDocument::allowsPython() const
{
    return isPythonAllowedFor(home());
}

void LaunchDocument::allowPython(bool allows)
{
    QStringList files = openSettings().value(pythonKey).toStringList();
    files.removeAll(QString::fromStdString(home()));
    if (allows)
        files << QString::fromStdString(home());
    openSettings().setValue(pythonKey, files);
    emit changed();
}

void LaunchDocument::editQuietly(const std::function<void(Launch&)>& change)
{
    // It would be written over the text that the user is mending.
    if (contents_.problem)
        return refit();
    fitted_.followsSource = contents_.launch.followsSource;
    change(fitted_);
    contents_.launch = fitted_;
    refit();
    emit editedInPanel();
}

std::string LaunchDocument::withFileFound(const std::string& spec) const
{
    return withPathChanged(spec, [this](const std::string& path) {
        for (const std::string& neighbour : {contents_.file, fitted_.source}) {
            const auto beside = std::filesystem::path(neighbour).parent_path() / path;
            if (std::error_code ignored; !neighbour.empty() && exists(beside, ignored))
                return beside.string();
        }
        return (folder() / path).string();
    });
}

std::string LaunchDocument::withShortPath(const std::string& spec) const
{
    return withPathChanged(spec, [this](const std::string& path) {
        const std::string near = std::filesystem::path(path).lexically_proximate(folder()).string();
        return near.starts_with("../..") ? path : near;
    });
}

std::filesystem::path LaunchDocument::folder() const
{
    return std::filesystem::path(home()).parent_path();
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

void LaunchDocument::setStepKernel(const std::string& name)
{
    if (name == step().kernel)
        return;
    edit([&](Launch& launch) {
        Step& step = launch.steps.at(stepIndex_);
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

} // namespace clyde::ui
