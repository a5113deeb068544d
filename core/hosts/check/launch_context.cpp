#include "hosts/check/launch_context.h"

#include "decode/layout_advice.h"
#include "decode/silence.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// Calls `use` with each parameter and where its part of the launch's bytes starts.
void forEachArgument(const Signature& kernel, const std::string& bytes,
                     const std::function<void(const Parameter&, const std::byte*)>& use)
{
    std::size_t at = 0;
    for (const Parameter& parameter : kernel.parameters) {
        const std::size_t size = parameter.kind == Parameter::Kind::Value ? parameter.type.size : 8;
        if (at + size > bytes.size())
            return;
        use(parameter, reinterpret_cast<const std::byte*>(bytes.data()) + at);
        at += size;
    }
}

std::string specOf(const Parameter& parameter, const std::byte* bytes)
{
    using Kind = Parameter::Kind;
    if (parameter.kind == Kind::Value)
        return valueText(bytes, parameter.type);
    const auto size = loadAs<std::uint64_t>(bytes);
    if (parameter.kind == Kind::Sampler || parameter.kind == Kind::Unsupported)
        return parameter.typeName;
    if (parameter.kind == Kind::Image)
        return fmt::format("image[{}]", size);
    const char* space = parameter.kind == Kind::Local ? "local" : "buffer";
    if (size == 0)
        return "null";
    return parameter.type.size != 0 && size % parameter.type.size == 0
               ? fmt::format("{}[{}]", space, size / parameter.type.size)
               : fmt::format("{}[{} bytes]", space, size);
}

void fitAdvice(Finding& finding, const Signature& kernel, const protocol::SeenLaunch& launch)
{
    std::vector<std::uint64_t> counts;
    forEachArgument(
        kernel, launch.arguments, [&](const Parameter& parameter, const std::byte* bytes) {
            if (parameter.kind == Parameter::Kind::Value &&
                parameter.type.kind == Type::Kind::Scalar && !isFloating(parameter.type.scalar))
                counts.push_back(integerBitsAt(bytes, parameter.type.scalar));
        });
    forEachArgument(
        kernel, launch.arguments, [&](const Parameter& parameter, const std::byte* bytes) {
            if (parameter.name == finding.buffer && parameter.kind != Parameter::Kind::Value)
                adviseOnLayout(finding, parameter, loadAs<std::uint64_t>(bytes), launch.range,
                               counts);
        });
}

} // namespace

StepReport LaunchContext::stepOf(const protocol::SeenLaunch& launch) const
{
    const Signature& kernel = source.kernel(launch.kernel).offer.signature;
    StepReport step{kernel.name, launch.range};
    step.isInProgram = true;
    forEachArgument(
        kernel, launch.arguments, [&](const Parameter& parameter, const std::byte* bytes) {
            step.arguments.push_back({.name = parameter.name,
                                      .spec = specOf(parameter, bytes),
                                      .buffer = parameter.takesBuffer() ? parameter.name : ""});
        });
    return step;
}

std::vector<HostFrame> LaunchContext::framesOf(const protocol::CallStack& stack)
{
    const std::lock_guard lock(mutex_);
    std::vector<HostFrame> frames;
    for (const protocol::CodeAddress& code : stack.native) {
        try {
            symbols_.start();
            std::ranges::move(symbols_.call(protocol::NameFrame{code.module, code.address}),
                              std::back_inserter(frames));
        } catch (const Refusal&) {
            frames.push_back({.module = code.module});
        }
        if (frames.back().function == "main")
            break;
    }
    const auto sayNoMore = [](const HostFrame& a, const HostFrame& b) {
        return a.function.empty() && b.function.empty() && a.module == b.module;
    };
    frames.erase(std::unique(frames.begin(), frames.end(), sayNoMore), frames.end());
    frames.insert(frames.end(), stack.script.begin(), stack.script.end());
    for (HostFrame& frame : frames)
        for (std::string* path : {&frame.file, &frame.module})
            if (path->starts_with('/'))
                *path = shortPath(*path);
    return frames;
}

std::string LaunchContext::commandFor(const protocol::SeenLaunch& launch) const
{
    const std::string& name = source.kernel(launch.kernel).offer.signature.name;
    const std::string number = std::to_string(launch.number);
    std::vector<std::string> words{
        "clyde", "capture", "-o", name.substr(0, 80) + "-" + number, "-k", name, "--launches",
        number,  "--open",  "--"};
    words.insert(words.end(), request.capture.command.begin(), request.capture.command.end());
    return launch.usesSharedMemory ? "" : shellLine(words);
}

std::optional<std::size_t> LaunchContext::add(const protocol::SeenLaunch& launch,
                                              std::vector<Finding> found,
                                              std::vector<Note> unchecked)
{
    const LaunchedKernel& kernel = source.kernel(launch.kernel);
    Report report{.program = {.sources = kernel.sources},
                  .steps = {stepOf(launch)},
                  .checking = {.unchecked = std::move(unchecked)},
                  .findings = std::move(found)};
    const HostLaunch origin{kernel.offer.signature.name, launch.number,
                            report.findings.empty() ? std::vector<HostFrame>()
                                                    : framesOf(launch.stack),
                            commandFor(launch)};
    for (Finding& finding : report.findings) {
        finding.launch = origin;
        fitAdvice(finding, kernel.offer.signature, launch);
    }
    settleFindings(report, request.settings);
    return findings.add(std::move(report), kernel.originals);
}

void LaunchContext::add(const protocol::TwinInUse& use)
{
    const LaunchedKernel& kernel = source.kernel(use.kernel);
    const CheckedTwin& twin = source.twin(use.twin);
    twinsBuilt += twin.offer.source.empty() ? 0 : 1;
    Report report{.device = kernel.device,
                  .program = {.sources = kernel.sources},
                  .checking = {request.checks(), twin.unchecked},
                  .findings = twin.warnings};
    settleFindings(report, request.settings);
    findings.add(std::move(report), kernel.originals);
}

} // namespace clyde
