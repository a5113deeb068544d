#include "hosts/captured_launch.h"

#include "data/arguments/buffer_spec.h"
#include "data/arguments/value_spec.h"
#include "data/launches/launch_file.h"
#include "model/hints.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

bool overlap(const protocol::RecordedMemory& a, const protocol::RecordedMemory& b)
{
    return a.whole == b.whole && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

std::string formatSuffix(const protocol::RecordedMemory& image, const std::string& name)
{
    const auto order =
        std::ranges::find(allChannelOrders(), image.channelOrder, &ChannelOrder::code);
    const auto type = std::ranges::find(allChannelTypes(), image.channelType, &ChannelType::code);
    if (order == allChannelOrders().end() || type == allChannelTypes().end())
        throw Refusal(fmt::format(
            "the image `{}` has a format that Clyde lacks. Give it another to capture it", name));
    return " as " + ImageFormat{&*order, &*type}.name();
}

/// Of the finite numbers in a file of them, without its sign.
double largestIn(const std::string& path, Scalar scalar)
{
    const std::string bytes = os::readBytes(path);
    const std::size_t size = infoOf(scalar).size;
    double largest = 0;
    for (std::size_t at = 0; at + size <= bytes.size(); at += size)
        if (const double value =
                toDouble(loadNumber(reinterpret_cast<const std::byte*>(&bytes[at]), scalar));
            std::isfinite(value))
            largest = std::max(largest, std::abs(value));
    return largest;
}

class LaunchMaker {
public:
    LaunchMaker(const protocol::RecordedLaunch& recorded, const Signature& kernel, Launch& launch,
                const std::string& folder)
        : recorded_(recorded), kernel_(kernel), launch_(launch), paths_{folder}
    {
    }

    /// Returns a remark for each overlap of two buffers.
    std::vector<std::string> make()
    {
        launch_.steps.push_back(step());
        for (const auto& [index, use] : uses_)
            addExpectation(recorded_.memories[index], use);
        return remarks_;
    }

    /// As a step that only leads up to another, whose buffers keep their parameters' names.
    void makeEarlierStep()
    {
        Step made = step();
        for (const auto& [index, use] : uses_) {
            const std::string name =
                fmt::format("step{}_{}", launch_.steps.size() + 1, use.first->name);
            launch_.buffers.push_back({name, findBinding(made.arguments, use.first->name)->text});
            for (Binding& argument : made.arguments)
                if (argument.name == use.first->name || argument.text == use.first->name)
                    argument.text = name;
        }
        launch_.steps.push_back(std::move(made));
    }

private:
    Step step()
    {
        const NDRange& range = recorded_.range;
        const auto sizes = [&](const Size3& size) {
            return split(sizeText(size, range.dimensions), ',');
        };
        Step step{kernel_.name, sizes(range.global)};
        if (range.local)
            step.local = sizes(*range.local);
        if (range.offset != Size3{})
            step.offset = sizes(range.offset);
        for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) {
            const Parameter& parameter = kernel_.parameters[i];
            if (i >= recorded_.arguments.size() ||
                (recorded_.arguments[i].size == 0 && !parameter.takesBuffer()))
                throw Refusal(
                    fmt::format("the program never set its argument `{}`", parameter.name));
            step.arguments.push_back({parameter.name, specOf(parameter, recorded_.arguments[i])});
        }
        return step;
    }

    struct Use {
        const Parameter* first = nullptr;
        bool mayBeWritten = false;
        bool seemsWritten = false;
    };

    std::string specOf(const Parameter& parameter, const protocol::RecordedArgument& argument)
    {
        using Kind = Parameter::Kind;
        if (parameter.kind == Kind::Value) {
            if (argument.bytes.size() != parameter.type.size)
                throw Refusal(fmt::format("the program passes {} for `{}`, but a {} has {}: make "
                                          "the host's type match the kernel's",
                                          counted(argument.bytes.size(), "byte"), parameter.name,
                                          parameter.typeName, parameter.type.size));
            return exactValueText(std::as_bytes(std::span(argument.bytes)), parameter.type);
        }
        if (parameter.kind == Kind::Local)
            return argument.size % parameter.type.size == 0
                       ? fmt::format("local[{}]", argument.size / parameter.type.size)
                       : fmt::format("local[{} bytes]", argument.size);
        if (parameter.kind == Kind::Sampler && argument.sampler)
            return fmt::format("sampler({})", join(samplerSettings(*argument.sampler), ", "));
        if (parameter.kind == Kind::Unsupported)
            throw Refusal(fmt::format(
                "Clyde cannot pass its `{}`, a {}. Use a buffer or a plain image to capture it",
                parameter.name, parameter.typeName));
        if (argument.bytes.find_first_not_of('\0') == std::string::npos)
            return "null";
        if (!argument.memory || !parameter.takesBuffer())
            throw Refusal(fmt::format(
                "its argument `{}` had been released, or comes from a vendor's extension",
                parameter.name));
        Use& use = uses_[*argument.memory];
        use.mayBeWritten = use.mayBeWritten || parameter.mayBeWritten;
        use.seemsWritten = use.seemsWritten || parameter.seemsWritten;
        if (use.first != nullptr)
            return use.first->name;
        use.first = &parameter;
        const protocol::RecordedMemory& memory = recorded_.memories[*argument.memory];
        return contentsSpec(memory, memory.before, parameter) +
               std::string(accessSuffix(memory.access));
    }

    std::string contentsSpec(const protocol::RecordedMemory& memory, const std::string& hash,
                             const Parameter& parameter) const
    {
        const bool isImage = !memory.imageShape.empty();
        if (!isImage && memory.size % parameter.type.size != 0) {
            const std::string path =
                paths_.data(hash.empty() ? fmt::format("zeros-{}", memory.size) : hash);
            if (hash.empty())
                os::writeFileUnsynced(path, std::string(memory.size, '\0'));
            return "@" + path + ":any_size";
        }
        Shape shape = isImage ? memory.imageShape : Shape{memory.size / parameter.type.size};
        const NDRange& range = recorded_.range;
        // One element for each work-item is best seen as a picture.
        if (!isImage && range.dimensions == 2 && shape[0] == range.items())
            shape = {range.global[1], range.global[0]};
        const std::vector<std::string> sizes =
            mapped(shape, [](std::uint64_t size) { return std::to_string(size); });
        const std::string format = isImage ? formatSuffix(memory, parameter.name) : "";
        if (hash.empty())
            return fmt::format("zeros[{}]{}", join(sizes, ", "), format);
        return "@" + paths_.data(hash) + (shape.size() > 1 ? ":" + join(sizes, "x") : "") + format;
    }

    void addExpectation(const protocol::RecordedMemory& memory, const Use& use)
    {
        for (const auto& [index, other] : uses_) {
            if (other.first != use.first && other.seemsWritten &&
                overlap(memory, recorded_.memories[index])) {
                remarks_.push_back(
                    fmt::format("`{}` and `{}` overlapped in the program and are apart here, so "
                                "what is written to the second does not show in the first",
                                use.first->name, other.first->name));
                return;
            }
        }
        if (!memory.after || !use.mayBeWritten ||
            (!use.seemsWritten && memory.after == memory.before))
            return;
        ExpectedBuffer expected{{use.first->name, contentsSpec(memory, *memory.after, *use.first)}};
        const Type& type = use.first->type;
        const bool holdsFloats =
            memory.imageShape.empty() && type.isNumeric() && isFloating(type.scalar);
        // These let the compiler order its arithmetic differently once checks are added.
        const bool isLoose = contains(launch_.options, "-cl-fast-relaxed-math") ||
                             contains(launch_.options, "-cl-unsafe-math");
        if (holdsFloats && (isLoose || kernel_.mayAddFloatsAtomically))
            expected.tolerance.relative = 1e-4;
        // A sum near zero has the rounding errors of its terms.
        if (holdsFloats && kernel_.mayAddFloatsAtomically && !memory.after->empty())
            expected.tolerance.absolute = 1e-4 * largestIn(paths_.data(*memory.after), type.scalar);
        launch_.expectedBuffers.push_back(std::move(expected));
    }

    const protocol::RecordedLaunch& recorded_;
    const Signature& kernel_;
    Launch& launch_;
    protocol::JournalPaths paths_;
    /// By the index of the recorded memory.
    std::map<unsigned, Use> uses_;
    std::vector<std::string> remarks_;
};

/// No call of OpenCL's reads or sets a program-scope variable, so the launches that left them as
/// they were become earlier steps.
void addEarlierSteps(const protocol::RecordedLaunch& recorded,
                     const std::vector<protocol::RecordedLaunch>& earlier,
                     const CapturedProgram& program, const std::string& folder, Launch& launch)
{
    std::uint64_t missing = 0;
    for (const Signature& kernel : program.kernels)
        if (kernel.usesProgramVariables && recorded.earlierLaunches.contains(kernel.name))
            missing += recorded.earlierLaunches.at(kernel.name);
    for (const protocol::RecordedLaunch& other : earlier) {
        const auto kernel = std::ranges::find(program.kernels, other.kernel, &Signature::name);
        if (kernel == program.kernels.end() || !kernel->usesProgramVariables || missing == 0)
            continue;
        --missing;
        if (other.error == 0)
            LaunchMaker(other, *kernel, launch, folder).makeEarlierStep();
    }
    if (missing > 0)
        throw Refusal(
            fmt::format("its program-scope variables were left by launches that are not in the "
                        "capture. Take them in {}",
                        hints::capturedLaunches.inTerminal));
}

} // namespace

void writeLaunch(const protocol::RecordedLaunch& recorded,
                 const std::vector<protocol::RecordedLaunch>& earlier,
                 const CapturedProgram& program, const CaptureRequest& request,
                 const std::string& path, CapturedLaunch& entry)
{
    const auto kernel = std::ranges::find(program.kernels, recorded.kernel, &Signature::name);
    if (kernel == program.kernels.end())
        throw Refusal(fmt::format("Clang finds no such kernel in {}. {}", program.launch.source,
                                  program.error));
    Launch launch = program.launch;
    if (kernel->usesProgramVariables)
        addEarlierSteps(recorded, earlier, program, request.folder, launch);
    std::vector<std::string> remarks =
        LaunchMaker(recorded, *kernel, launch, request.folder).make();
    entry.hasOverlap = !remarks.empty();
    if (recorded.error != 0)
        remarks.emplace_back("the driver refused it, and a run says why");
    else if (!recorded.seconds)
        remarks.emplace_back("it never finished: it failed, or the program ended first");
    else if (request.filter.keepsOutputs && !recorded.memories.empty() &&
             !recorded.memories[0].after)
        remarks.emplace_back("its outputs were not stored");
    // A kernel that ended in the program must not be called a hang under the slowest check.
    if (constexpr double margin = 50; recorded.seconds.value_or(0) * margin > 10)
        launch.timeoutSeconds = std::ceil(*recorded.seconds * margin);

    const std::string& remark = entry.remark = join(remarks, "; ");
    std::string heading =
        fmt::format("Launch {} of `{}` by {}, on {}", recorded.number, recorded.kernel,
                    excerpt(request.command.at(0)), trim(recorded.device));
    std::ranges::replace_if(
        heading, [](char c) { return c < ' ' || c > '~'; }, '?');
    launch.comments["format"].above =
        fmt::format("# {}\n{}", heading, remark.empty() ? "" : "# Note: " + remark + "\n");
    os::writeFileUnsynced(path, launchFileText(launch, path));
}

} // namespace clyde
