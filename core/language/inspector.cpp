#include "language/inspector.h"

#include "data/launches/launch_file.h"
#include "model/text.h"
#include "run/builder.h"
#include "source/embedded_source.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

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

std::string Inspector::Diagnosis::nameOf(const std::string& path) const
{
    if (sources.contains(path))
        return path;
    std::error_code error;
    for (const auto& [name, text] : sources)
        if (std::filesystem::equivalent(name, path, error))
            return name;
    return {};
}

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
    return Diagnosis{std::move(analysis.findings), std::move(analysis.sources)};
}

std::optional<Inspector::Diagnosis> Inspector::diagnose(Question question)
{
    return orNothing([&] {
        std::optional<Diagnosis> diagnosis = read(question);
        if (!diagnosis || question.shownFile.empty() ||
            !diagnosis->nameOf(question.shownFile).empty())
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

std::vector<TextEdit> Inspector::format(const std::string& path, const std::string& text,
                                        std::optional<std::array<unsigned, 2>> lines)
{
    if (isLaunchFileName(path) || EmbeddedSource::of(path, text))
        throw Refusal(fmt::format("{} is not OpenCL C, which is all that Clyde formats", path));
    frontend_->start();
    return frontend_->call(protocol::Format{path, text, lines});
}

} // namespace clyde
