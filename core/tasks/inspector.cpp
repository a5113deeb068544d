#include "tasks/inspector.h"

#include "model/text.h"
#include "run/builder.h"

#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

/// Half-typed text can crash Clang. The editor then shows nothing, and Run tells the cause.
template <typename Work>
auto orNothing(Work&& work) -> decltype(work())
{
    try {
        return work();
    } catch (const std::exception&) {
        return {};
    }
}

std::optional<std::string> plainDeviceMacro(const std::string& name)
{
    if (name == "__OPENCL_C_VERSION__" || name == "__OPENCL_VERSION__")
        return "120";
    const bool isUsual =
        name == "cl_khr_fp64" || name == "__IMAGE_SUPPORT__" || name.ends_with("_atomics");
    return isUsual ? std::optional("1") : std::nullopt;
}

} // namespace

Inspector::Inspector() : frontend_(std::make_unique<FrontendClient>(stop_)) {}
Inspector::~Inspector() = default;

std::optional<Inspector::Diagnosis> Inspector::read(const Question& question)
{
    protocol::Analyse request = analysisRequestFor(question.launch, 64);
    request.deviceMacros = question.macros;
    request.onlyDiagnoses = true;
    frontend_->start();
    protocol::Analysis analysis = frontend_->call(request);
    for (; !analysis.macrosToAsk.empty(); analysis = frontend_->call(request)) {
        if (!question.mayGuess)
            return std::nullopt;
        for (const std::string& name : analysis.macrosToAsk)
            request.deviceMacros[name] = plainDeviceMacro(name);
    }
    return Diagnosis{std::move(analysis.findings),
                     mapped(analysis.sources, [](const auto& entry) { return entry.first; })};
}

std::optional<Inspector::Diagnosis> Inspector::diagnose(Question question)
{
    return orNothing([&] {
        std::optional<Diagnosis> diagnosis = read(question);
        const auto isShown = [&](const std::string& file) {
            std::error_code error;
            return file == question.shownFile ||
                   std::filesystem::equivalent(file, question.shownFile, error);
        };
        if (!diagnosis || question.shownFile.empty() ||
            std::ranges::any_of(diagnosis->files, isShown))
            return diagnosis;
        question.launch.source = question.shownFile;
        question.mayGuess = true;
        return read(question);
    });
}

SourceIndex Inspector::index()
{
    return orNothing([this] { return frontend_->call(protocol::IndexSource()); });
}

Builtins Inspector::builtins()
{
    return orNothing([this] { return frontend_->call(protocol::ListBuiltins()); });
}

} // namespace clyde
