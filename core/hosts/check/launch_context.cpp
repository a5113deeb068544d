#include "hosts/check/launch_context.h"

#include "decode/layout_advice.h"
#include "decode/silence.h"
#include "model/text.h"
#include "os/files.h"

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

/// The start of the user's line. Its file joins the sources, so that a comment there can silence.
Location placeOf(const std::vector<HostFrame>& stack, std::map<std::string, std::string>& sources)
{
    const HostFrame* frame = usersFrameIn(stack);
    if (frame == nullptr)
        return {};
    try {
        if (!sources.contains(frame->file))
            sources[frame->file] = os::readTextFile(frame->file).utf8;
    } catch (const Refusal&) {
        return {frame->file, frame->line, 1};
    }
    const std::size_t indent = lineOf(sources[frame->file], frame->line).find_first_not_of(" \t");
    return {frame->file, frame->line,
            indent == std::string::npos ? 1 : static_cast<unsigned>(indent) + 1};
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

Report LaunchContext::reportOfHost(Finding finding, const protocol::CallStack& stack,
                                   const std::vector<protocol::CallNote>& notes)
{
    Report report;
    HostLaunch& origin = finding.launch ? *finding.launch : finding.launch.emplace();
    origin.stack = stacks.framesOf(stack);
    finding.where = placeOf(origin.stack, report.program.sources);
    if (const HostFrame* frame = usersFrameIn(origin.stack))
        finding.function = frame->function;
    for (const protocol::CallNote& note : notes) {
        const auto& frames = origin.relatedStacks.emplace_back(stacks.framesOf(note.stack));
        finding.related.push_back({placeOf(frames, report.program.sources), note.message});
    }
    const FindingKind kind = finding.kind;
    report.findings.push_back(std::move(finding));
    settleFindings(report, request.settings);
    // The host's file may hold a kernel, whose comments are judged there.
    std::erase_if(report.findings, [&](const Finding& each) { return each.kind != kind; });
    return report;
}

void LaunchContext::keep(UnsettledFailure failure)
{
    const std::lock_guard lock(mutex_);
    unsettled_.push_back(std::move(failure));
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
                                                    : stacks.framesOf(launch.stack),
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
