#include "run/launcher.h"

#include "os/system.h"

namespace clyde {
namespace {

protocol::KernelArgument hiddenArgument(const protocol::HiddenArgument& hidden,
                                        const protocol::StepFacts& facts,
                                        const Launcher::Supply& supply)
{
    using Kind = protocol::HiddenArgument::Kind;
    const auto fact = [&] { return facts.arguments.at(hidden.number).value_or(0); };
    const auto given = facts.buffers.find(hidden.number);
    const auto buffer = given != facts.buffers.end() ? given->second : protocol::BufferFacts();
    const auto kept = [](std::uint64_t size, std::uint8_t fill, std::int64_t key) {
        return protocol::KernelArgument{protocol::KernelArgument::Kind::Kept, size, {fill}, key};
    };
    switch (hidden.kind) {
    case Kind::Log:
        return {protocol::KernelArgument::Kind::Log};
    case Kind::SizeOf:
        return valueArgument(fact());
    case Kind::FlagsOf:
        return valueArgument(static_cast<std::uint32_t>(fact()));
    case Kind::AccessOf:
        return valueArgument(static_cast<std::uint32_t>(buffer.access));
    case Kind::MarksOf:
        return fact() == 0 ? protocol::KernelArgument{protocol::KernelArgument::Kind::Null}
                           : kept(fact() / hidden.object + 1, markOf(buffer), buffer.index);
    case Kind::GroupMemory:
        return kept(volume(facts.range.groups()) * hidden.object * 4, 0,
                    -1 - std::int64_t{hidden.number});
    case Kind::ObjectOf:
        return valueArgument(std::uint32_t{hidden.object});
    case Kind::Zero:
        return valueArgument(std::uint64_t{0});
    default:
        return supply(hidden);
    }
}

/// Moves the numbers among the hidden arguments into one buffer, a word for each.
void packNumbers(std::vector<protocol::KernelArgument>& hidden)
{
    protocol::KernelArgument numbers{protocol::KernelArgument::Kind::Numbers};
    const auto isNumber = [](const protocol::KernelArgument& argument) {
        return argument.kind == protocol::KernelArgument::Kind::Value;
    };
    for (protocol::KernelArgument& argument : hidden) {
        argument.value.resize(isNumber(argument) ? 8 : 0);
        numbers.value.insert(numbers.value.end(), argument.value.begin(), argument.value.end());
    }
    std::erase_if(hidden, isNumber);
    hidden.push_back(std::move(numbers));
}

/// Adds the steps again for each way in which the swaps can arrange their buffers, so that an
/// unset buffer is followed into every parameter that it comes to.
void addSwappedSteps(const Plan& plan, std::vector<protocol::StepFacts>& steps)
{
    std::map<std::size_t, protocol::BufferFacts> buffers;
    for (const protocol::StepFacts& step : steps)
        for (const auto& [parameter, buffer] : step.buffers)
            buffers.emplace(buffer.index, buffer);
    for (std::size_t frame = 0; frame < plan.swaps.size(); ++frame) {
        for (std::size_t i = 0; i < plan.steps.size(); ++i) {
            protocol::StepFacts step = steps[frame * plan.steps.size() + i];
            for (auto& [parameter, buffer] : step.buffers)
                buffer = buffers.at(plan.beforeSwaps(buffer.index));
            steps.push_back(std::move(step));
        }
    }
}

} // namespace

double Launcher::start()
{
    ++starts_;
    worker_ = nullptr;
    worker_ = &pool_.workerFor(device);
    worker_->user = identity_;
    // Nothing is to cross a network twice.
    protocol::SetBuffers request{.keepInputs = keepsInputs_ || !device.host.empty(),
                                 .keepCheckpoints =
                                     prepared_ != nullptr && prepared_->frames.keepCheckpoints()};
    for (const PlannedBuffer& buffer : plan.buffers) {
        const Array& array = *buffer.contents.array;
        protocol::BufferLayout& layout = request.buffers.emplace_back(protocol::BufferLayout{
            buffer.name, buffer.contents.identity, array.bytes.size(), array.isZero});
        layout.isZero = layout.isZero && !device.driver.takesClearedForUnset;
        layout.access = buffer.neededAccess();
        if (!request.keepInputs)
            layout.home = homeOf(request.buffers.size() - 1);
        if (device.host.empty() && array.bytes.place() != nullptr)
            layout.source = *array.bytes.place();
        if (array.format) {
            layout.channelOrder = array.format->order->code;
            layout.channelType = array.format->type->code;
            layout.imageShape = array.shape;
            layout.imageKind = buffer.imageKind;
        }
    }
    auto [missing, ms] = worker_->call(std::move(request));
    for (const unsigned buffer : missing)
        ms += worker_->upload(buffer, plan.buffers.at(buffer).contents.array->bytes).ms;
    if (!missing.empty())
        ms += worker_->call(protocol::ResetBuffers()).ms;
    if (plan.frame > 0)
        prepared_->frames.catchUp(*prepared_, *this);
    worker_->takePrinted();
    return ms;
}

std::optional<SharedPlace> Launcher::homeOf(std::size_t buffer)
{
    const PlannedBuffer& planned = plan.buffers[buffer];
    const Array& array = *planned.contents.array;
    if (!maySkipCopies || device.type != "cpu" || array.format || plan.hasFrames)
        return std::nullopt;
    // A launch may start again, so its inputs must stay as they are.
    if (planned.mayBeWritten && !homes_.contains(buffer))
        homes_[buffer] = prepared_->options.allocateResult(array.bytes.size());
    const SharedPlace* place = (planned.mayBeWritten ? homes_[buffer] : array.bytes).place();
    return place != nullptr ? std::optional(*place) : std::nullopt;
}

bool Launcher::hasBuffers() const
{
    return pool_.workerFor(device).user.lock() == identity_;
}

void Launcher::restart()
{
    protocol::ResetBuffers request;
    for (unsigned buffer = 0; buffer < plan.buffers.size(); ++buffer)
        if (!plan.buffers[buffer].mayBeWritten)
            request.skipped.insert(buffer);
    worker_->call(request);
    if (plan.frame > 0)
        prepared_->frames.catchUp(*prepared_, *this);
    worker_->takePrinted();
}

WorkerClient::KernelResult Launcher::run(const BuiltProgram& program, std::size_t step,
                                         const Supply& supply)
{
    if (!plan.runs(step))
        return {};
    WorkerClient::KernelResult result =
        worker_->runKernel(requestFor(program, step, supply), withTimeToCompile(timeLimit));
    if (prepared_ != nullptr)
        prepared_->builder.addElapsed(result.compileMs);
    return result;
}

void Launcher::swap()
{
    if (!plan.swaps.empty())
        worker_->call(protocol::RunFrames{.swaps = plan.swaps});
}

bool Launcher::canRunFrames(const BuiltProgram& program) const
{
    bool can = true;
    const auto notice = [&](const protocol::HiddenArgument&) {
        can = false;
        return protocol::KernelArgument();
    };
    for (std::size_t index = 0; index < plan.steps.size(); ++index) {
        const PlannedStep& step = plan.steps[index];
        requestFor(program, index, notice);
        if (step.sizesFollowFrame || step.kernel->usesProgramVariables ||
            step.kernel->usesAssertParameters ||
            (program.rewritten && program.rewritten->packedKernels.contains(step.kernel->name)))
            return false;
    }
    return can;
}

protocol::RanFrames Launcher::runFrames(protocol::RunFrames request, double seconds,
                                        const std::function<void()>& meanwhile)
{
    return worker_->call(std::move(request), withTimeToCompile(seconds), meanwhile);
}

double Launcher::withTimeToCompile(double seconds) const
{
    // llvmpipe compiles within the launch, and no kernel can be endless on it.
    constexpr double compilingSeconds = 300;
    return seconds + (device.driver.loopLimit > 0 ? compilingSeconds : 0);
}

protocol::RunKernel Launcher::requestFor(const BuiltProgram& program, std::size_t step,
                                         const Supply& supply) const
{
    const PlannedStep& planned = plan.steps[step];
    protocol::RunKernel request{program.built.program, planned.kernel->name, planned.facts.range,
                                planned.arguments, planned.repeat};
    request.isGuarded = program.isGuarded;
    request.usesProgramVariables = planned.kernel->usesProgramVariables;
    if (program.rewritten) {
        std::vector<protocol::KernelArgument> added;
        for (const protocol::HiddenArgument& hidden :
             program.rewritten->hiddenArguments.at(request.kernel))
            added.push_back(hiddenArgument(hidden, planned.facts, supply));
        if (program.rewritten->packedKernels.contains(request.kernel))
            packNumbers(added);
        request.arguments.insert(request.arguments.end(), added.begin(), added.end());
        request.logHeaderWords = program.rewritten->table.headerWords;
        request.logPoolStart = program.rewritten->table.poolStart;
        request.resultsTellLength = program.rewritten->resultsTellLength;
    }
    return request;
}

Array Launcher::fetch(std::size_t buffer)
{
    Bytes bytes = Bytes::unset(plan.buffers[buffer].contents.array->bytes.size());
    os::adviseHugePages(bytes.span());
    return fetchInto(buffer, std::move(bytes));
}

Array Launcher::takeResult(std::size_t buffer)
{
    if (auto home = homes_.extract(buffer))
        return fetchInto(buffer, std::move(home.mapped()));
    if (prepared_ == nullptr || !prepared_->options.allocateResult)
        return fetch(buffer);
    const std::size_t size = plan.buffers[buffer].contents.array->bytes.size();
    return fetchInto(buffer, prepared_->options.allocateResult(size));
}

Array Launcher::fetchInto(std::size_t buffer, Bytes bytes)
{
    const Array& before = *plan.buffers[buffer].contents.array;
    Array after{before.element, before.shape, std::move(bytes), before.format};
    const protocol::Transferred done =
        worker_->download(static_cast<unsigned>(buffer), after.bytes);
    downloadMs_ += done.ms;
    downloadTimes_ = done.times;
    return after;
}

protocol::Rewrite rewriteRequestFor(const Plan& plan, const Device& device, Checks checks)
{
    checks.erase(Check::Deep);
    protocol::Rewrite request{.checks = std::move(checks),
                              .target = {device.driver, device.localMemory, device.parameterBytes}};
    for (const PlannedStep& step : plan.steps) {
        // An empty step is never launched, and an analysis needs some ids.
        for (std::uint64_t& size :
             request.steps.emplace_back(step.factsOfAllFrames.value_or(step.facts)).range.global)
            size = std::max<std::uint64_t>(size, 1);
    }
    if (plan.frames > 1 && request.checks.contains(Check::Uninit))
        addSwappedSteps(plan, request.steps);
    return request;
}

double timeLimitOf(const Launch& launch)
{
    const bool isDeep = launch.debug && launch.checks && launch.checks->contains(Check::Deep);
    return launch.timeoutSeconds.value_or(isDeep ? 300 : 10);
}

} // namespace clyde
