#include "host/host_checks.h"

#include "connection.h"
#include "host/command_faults.h"
#include "host/creation.h"
#include "host/failed_commands.h"
#include "host/leaks.h"
#include "host/learning.h"
#include "host/mappings.h"
#include "host/open_transfers.h"
#include "known_memory.h"
#include "known_programs.h"

#include <fmt/core.h>

namespace clyde::layer {
namespace {

using Kind = Command::Kind;

CommandHandler passOn = nullptr;

void findObjects(CheckedCommand& checked)
{
    const Command& command = checked.command;
    HostCall& call = checked.call;
    checked.queue = useAgain<HostQueue>(command.queue, call);
    if (command.launch != nullptr)
        checked.kernel = useAgain<HostKernel>(command.launch->kernel, call);
    if (command.from && command.from->space != Region::Space::Host)
        checked.from = use<HostMemory>(command.from->memory, call);
    if (command.to && command.to->space != Region::Space::Host)
        checked.to = use<HostMemory>(command.to->memory, call);
    for (cl_event event : command.waits.given())
        if (auto known = use<HostEvent>(event, call))
            checked.waits.push_back(std::move(known));
}

std::shared_ptr<Issued> describeCommand(const CheckedCommand& checked)
{
    auto issued = std::make_shared<Issued>();
    issued->name = checked.command.name;
    issued->stack = checked.call.taken;
    if (checked.kernel == nullptr)
        return issued;
    issued->kernel = &checked.kernel->source();
    issued->range = checked.command.launch->range();
    issued->facts.reserve(checked.kernel->arguments.size());
    for (const HostArgument& argument : checked.kernel->arguments)
        issued->facts.push_back(argument.fact);
    return issued;
}

/// A null buffer is fine for a kernel that does not touch it.
bool needsBuffer(const Issued& launch, unsigned parameter, const Failure& failure)
{
    Issued given = launch;
    given.facts[parameter] = 1U << 30U;
    const auto isSure = [&](const Footprint& footprint) {
        return footprint.extent != Footprint::Extent::Perhaps || !failure.fault().isOverLimit;
    };
    return std::ranges::any_of(footprintsOf(given, parameter).value_or(std::vector<Footprint>()),
                               isSure);
}

void useArgument(CheckedCommand& checked, const Issued& issued, unsigned index)
{
    HostKernel& kernel = *checked.kernel;
    HostArgument& argument = kernel.arguments[index];
    HostCall& call = checked.call;
    const Parameter* parameter = kernel.parameter(index);
    const bool isNull = parameter != nullptr && parameter->takesBuffer() && argument.fact == 0;
    const bool isReleased = argument.object && argument.object->isReleased();
    call.isExplained = call.isExplained || argument.isExplained || argument.failure;
    if (argument.sharedAddress != 0 && !sharedAllocationAt(argument.sharedAddress)) {
        report(call, {fmt::format("the shared memory for {} of `{}` has been freed",
                                  kernel.nameOf(index), call.kernel),
                      "Call `clSVMFree` after the last launch that uses it has ended."});
        call.refusal = CL_INVALID_KERNEL_ARGS;
    }
    if (!isNull && !isReleased && !argument.failure)
        return;
    // PoCL takes a null image, and crashes at the launch.
    if (isNull && argument.failure && parameter->kind == Parameter::Kind::Image)
        call.refusal = CL_INVALID_KERNEL_ARGS;
    const std::string note = fmt::format("the program goes on, and launches `{}`", call.kernel);
    const auto creation =
        isNull && !argument.isNullOnPurpose ? failedCreationOf(ObjectKind::Memory) : nullptr;
    if (creation &&
        (call.refusal != 0 || (argument.isSet && needsBuffer(issued, index, *creation))))
        return creation->ignore(call, fmt::format("{} with a null {}", note, kernel.nameOf(index)));
    argument.isNullOnPurpose = isNull;
    if (argument.failure)
        argument.failure->ignore(call, note);
    else if (isReleased && !argument.isExplained)
        reportReleased(*argument.object,
                       fmt::format("the {} for {} of `{}`", argument.object->noun(),
                                   kernel.nameOf(index), call.kernel),
                       call, parameter != nullptr ? parameter->name : "");
    if (isReleased && !argument.object->isHeld)
        call.refusal = CL_INVALID_KERNEL_ARGS;
}

/// Whether the arguments need no look, and will need none while `isPlain` holds.
bool arePlain(const HostKernel& kernel)
{
    return !kernel.surplus &&
           std::ranges::all_of(kernel.arguments, [](const HostArgument& argument) {
               return argument.isSet && !argument.failure && !argument.isExplained &&
                      argument.sharedAddress == 0 &&
                      (!argument.object ||
                       (argument.object->references > 0 && !argument.object->isImage));
           });
}

void useArguments(CheckedCommand& checked, const Issued& issued)
{
    HostKernel& kernel = *checked.kernel;
    checked.call.kernel = issued.kernel->name;
    const bool isPlain = arePlain(kernel);
    if (isPlain && kernel.isPlain)
        return;
    kernel.isPlain = isPlain;
    checked.call.launch =
        launchedKernel(checked.command.launch->kernel)->tally.load()->launches + 1;
    for (unsigned i = 0; i < kernel.arguments.size(); ++i)
        useArgument(checked, issued, i);
    if (!kernel.surplus)
        return;
    const bool isWhole = std::ranges::all_of(kernel.arguments, &HostArgument::isSet);
    if (isWhole)
        kernel.surplus->weaken();
    kernel.surplus->ignore(
        checked.call, fmt::format("the program goes on, and launches `{}`", checked.call.kernel));
    checked.call.isExplained = checked.call.isExplained || !isWhole;
}

/// The host's own memory that a transfer uses.
std::optional<Touching> hostSideOf(const Command& command)
{
    const bool reads = command.kind == Kind::Read;
    if (!reads && command.kind != Kind::Write)
        return std::nullopt;
    const Touching side =
        CheckedCommand::touchingOf(reads ? *command.to : *command.from, nullptr, reads);
    return hasSharedAllocations() && sharedAllocationAt(static_cast<std::uintptr_t>(side.box.first))
               ? std::nullopt
               : std::optional(side);
}

void noteUses(const CheckedCommand& checked, const std::shared_ptr<const Issued>& issued,
              std::vector<MappedUse>& mapped)
{
    const Kind kind = checked.command.kind;
    if (kind != Kind::Unmap)
        checked.forEachTouching([&](const Touching& touching) {
            HostMemory* root = touching.root();
            if (root != nullptr && !root->mappings.empty() && kind != Kind::Map)
                findMappedUse(touching, *issued, mapped);
            if (!unseenCalls.enqueue && (issued->kernel == nullptr || !issued->kernel->isSkipped))
                (root != nullptr ? root->uses : usesOfHostMemory())
                    .add({issued, touching.box, touching.isWritten, touching.parameter}, root);
        });
    if (kind == Kind::Map || kind == Kind::Unmap)
        noteMapping(checked, issued);
}

/// Gives the command its place in the order.
void noteEnqueued(CheckedCommand& checked, const std::shared_ptr<Issued>& issued,
                  const std::optional<Touching>& inHost)
{
    const Command& command = checked.command;
    std::vector<const Place*> waits;
    waits.reserve(checked.waits.size());
    for (const auto& event : checked.waits)
        waits.push_back(&event->place);
    std::vector<MappedUse> mapped;
    std::shared_ptr<const Issued> fixed = issued;
    std::unique_lock lock(hostMutex);
    issued->place = checked.queue->order->add(
        waits, command.order != Command::Order::Plain && command.waits.given().empty(),
        command.order == Command::Order::Barrier);
    if (inHost && !command.blocks && !unseenCalls.enqueue)
        watchTransfer(fixed, inHost->box, inHost->isWritten);
    noteUses(checked, fixed, mapped);
    if (command.blocks) {
        issued->place.end();
        closeEndedTransfers();
    }
    if (checked.kernel != nullptr)
        checked.kernel->lastLaunch = std::move(fixed);
    if (!checked.queue->order->isInOrder && hasCoarsenedOrder())
        leaveOut("", "too many were open at once", "the order of some commands");
    lock.unlock();
    for (const MappedUse& use : mapped)
        reportMappedUse(checked, *issued, use);
    settleFailedCommands(checked);
}

void noteEvent(CheckedCommand& checked, const Place& place)
{
    auto event = newObject<HostEvent>();
    event->place = place;
    event->canBeHeld = true;
    addObject(std::move(event), *checked.command.event,
              checked.queue != nullptr ? checked.queue->context : nullptr, checked.call);
}

/// Makes the call, with a twin that notes what it touches if that may be needed.
cl_int enqueue(CheckedCommand& checked, Issued& issued)
{
    LaunchCall* launch = checked.command.launch;
    if (launch == nullptr)
        return passOn(checked.command);
    static std::atomic<std::uint64_t> requests;
    TouchRequest request;
    if (issued.kernel != nullptr && checked.queue != nullptr && issued.kernel->launchesToNote > 0 &&
        --issued.kernel->launchesToNote >= 0 && hasConcurrency(checked.queue->context)) {
        request.id = ++requests;
        launch->touches = &request;
    }
    launch->stack = issued.stack;
    launch->device = checked.queue != nullptr ? checked.queue->device : deviceOf(launch->queue);
    launch->isInOrder =
        checked.queue != nullptr ? checked.queue->order->isInOrder : isInOrder(launch->queue);
    const cl_int status = passOn(checked.command);
    launch->touches = nullptr;
    issued.launch = checked.call.launch = launch->number;
    issued.touches = request.isMet ? request.id : 0;
    return status;
}

cl_int checkCommand(Command& command)
{
    CheckedCommand checked{command, {command.name, currentStack()}};
    HostCall& call = checked.call;
    findObjects(checked);
    const std::shared_ptr<Issued> issued = describeCommand(checked);
    if (checked.kernel != nullptr)
        useArguments(checked, *issued);
    if (call.refusal != 0)
        return call.refusal;
    const bool isPlain = checked.kernel != nullptr && checked.queue != nullptr &&
                         checked.waits.empty() && checked.kernel->isPlain &&
                         checked.kernel->context == checked.queue->context;
    const std::optional<Fault> fault =
        call.isExplained || isPlain ? std::nullopt : quietFaultOf(checked);
    // If the driver crashes, this is why.
    if (fault)
        const Failure warning(call, CL_SUCCESS, *fault, false);
    const std::optional<Touching> inHost = hostSideOf(command);
    if ((inHost && inHost->isWritten) || command.kind == Kind::Unmap) {
        const std::lock_guard lock(hostMutex);
        inHost ? stopWatching(inHost->box) : beforeUnmap(checked);
    }

    const cl_int status = enqueue(checked, *issued);
    if (status != CL_SUCCESS) {
        if (!call.isExplained)
            noteFailedCommand(checked, status, fault ? *fault : faultOf(checked, status));
        return status;
    }
    if (fault)
        report(call, *fault);
    if (checked.queue != nullptr)
        noteEnqueued(checked, issued, inHost);
    if (command.event != nullptr)
        noteEvent(checked, issued->place);
    return status;
}

} // namespace

CommandHandler checkHost(cl_icd_dispatch& table, CommandHandler next)
{
    passOn = next;
    watchObjects(table);
    watchArguments(table);
    watchLearning(table);
    tellLeaksAtExit();
    return checkCommand;
}

} // namespace clyde::layer
