#include "cli/lsp/workspace.h"

#include "model/text.h"

#include <filesystem>

namespace clyde::lsp {

Workspace::~Workspace()
{
    stopRun();
}

void Workspace::forget(bool onDisk)
{
    readings_.clear();
    documents.forgetFiles();
    if (onDisk)
        listings_.clear();
}

std::vector<ListedFile> Workspace::filesAround(const std::string& path)
{
    std::vector<ListedFile> files =
        listProject(std::filesystem::path(path).parent_path(), false).files;
    const std::vector<ListedFile> beside = files;
    for (const std::string& folder : folders_) {
        if (!listings_.contains(folder))
            listings_[folder] = listProject(folder, true).files;
        for (const ListedFile& file : listings_[folder])
            if (std::ranges::count(beside, file.path, &ListedFile::path) == 0)
                files.push_back(file);
    }
    return files;
}

std::vector<FiledLaunch> Workspace::launchesOf(const std::string& source)
{
    std::vector<FiledLaunch> launches = launchesAmong(filesAround(source), documents.texts());
    std::erase_if(launches,
                  [&](const FiledLaunch& filed) { return filed.launch.source != source; });
    return launches;
}

Launch Workspace::withEditorsText(Launch launch) const
{
    launch.device = device_;
    launch.unsavedText = documents.texts();
    return launch;
}

/// A header may need what its includer defines, so it is read through a kernel that names it.
Launch Workspace::launchFor(const std::string& path)
{
    std::vector<FiledLaunch> launches = launchesOf(path);
    if (!launches.empty() || kindOfFile(path) != FileKind::Header)
        return withEditorsText(launches.empty() ? Launch{.source = path} : launches[0].launch);
    const std::string name = std::filesystem::path(path).filename();
    for (const ListedFile& file : filesAround(path))
        if (file.kind == FileKind::Kernel && contains(documents.textOf(file.path).text(), name))
            return launchFor(file.path);
    return withEditorsText({.source = path});
}

std::vector<Finding> Workspace::askDevice(Inspector::Question& question)
{
    question.mayGuess = true;
    if (isRunning_)
        return {};
    Report report = session_.analyse(question.launch);
    if (!report.device) {
        if (!std::exchange(hasToldOfDevice_, true) && !report.findings.empty())
            showMessage(MessageType::Warning,
                        report.findings[0].message + " (So the device's macros are guessed.)");
        return {};
    }
    question.macros.merge(report.program.deviceMacros);
    macros_[question.launch.options] = question.macros;
    return std::move(report.findings);
}

const Reading& Workspace::read(const std::string& path)
{
    if (const auto known = readings_.find(path); known != readings_.end())
        return known->second;
    Inspector::Question question{launchFor(path), path};
    question.macros = macros_[question.launch.options];
    std::optional<Inspector::Diagnosis> diagnosis = inspector.diagnose(question);
    std::vector<Finding> refusals;
    if (!diagnosis) {
        refusals = askDevice(question);
        diagnosis = inspector.diagnose(question);
    }
    question.mayGuess = true;
    if (diagnosis)
        return readings_[path] = {question, std::move(*diagnosis), inspector.index()};
    for (Finding& refusal : refusals)
        if (refusal.where.file != path)
            refusal.where = {path, 1, 1};
    return readings_[path] = {question, {refusals, {{path, ""}}}};
}

Assistance Workspace::assistance(const std::string& path)
{
    if (!builtins_)
        builtins_ = inspector.builtins();
    const Reading& reading = read(path);
    return {reading.index, *builtins_, reading.diagnosis.nameOf(path), documents.textOf(path)};
}

void Workspace::stopRun()
{
    if (!run_.joinable())
        return;
    if (isRunning_)
        session_.stop();
    run_.join();
    session_.resume();
}

void Workspace::run(Launch launch, std::function<void(Report)> then)
{
    stopRun();
    isRunning_ = true;
    run_ = std::thread([this, launch = withEditorsText(std::move(launch)), then = std::move(then)] {
        Report report = session_.run(launch, {.staysWarm = true});
        isRunning_ = false;
        then(std::move(report));
    });
}

} // namespace clyde::lsp
