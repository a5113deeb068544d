#include "stand_in.h"

#include "connection.h"
#include "hidden_arguments.h"
#include "launch_watch.h"
#include "unset_marks.h"

namespace clyde::layer {

/// Goes with one of the program's kernel objects on one device, and has an object of each twin that
/// it has used. The kernel's `launching` guards it.
class StandIn {
public:
    explicit StandIn(std::shared_ptr<KernelTwins> twins)
        : twins(std::move(twins)),
          facts_(this->twins->offer.signature, this->twins->device->description.maxGroupSize)
    {
    }

    /// Null for a queue that is none.
    static StandIn* of(KnownKernel& kernel, const LaunchCall& call)
    {
        auto* device = call.device;
        if (device == nullptr)
            return nullptr;
        std::shared_ptr<StandIn>& kept = kernel.standIns[device];
        if (!kept)
            kept = std::make_shared<StandIn>(KernelTwins::of(
                kernel, infoOf<cl_context>(driver.clGetKernelInfo, call.kernel, CL_KERNEL_CONTEXT),
                device));
        return kept.get();
    }

    /// Refuses, with the reason, if no twin has been launched.
    void enqueue(const LaunchCall& call, const KnownKernel& kernel, PendingLaunch& launch)
    {
        if (!twins->offer.problem.empty())
            throw Refusal(twins->offer.problem);
        facts_.update(kernel, launch.range, twins->allowsUnevenGroups);
        launch.arguments = facts_.argumentBytes(kernel);
        launch.usesSharedMemory = facts_.usesSharedMemory;
        cl_int status = enqueueTwin(call, kernel, launch);
        const bool isShortOfRoom =
            (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE) &&
            launch.twin->program &&
            !checkRange(launch.range, twins->device->description.limits(twins->offer.options));
        if (isShortOfRoom && twins->retreat())
            status = enqueueTwin(call, kernel, launch);
        require(status, "to launch it with the checks added");
    }

    const std::shared_ptr<KernelTwins> twins;

private:
    struct Instance {
        Kernel kernel;
        std::vector<std::uint64_t> changes;
        std::vector<HiddenArguments::Value> hidden;
    };

    Instance& instanceOf(const Twin& twin, const KnownKernel& kernel)
    {
        Instance& instance = instances_[&twin];
        if (!instance.kernel) {
            cl_int status = CL_SUCCESS;
            const auto create = [&](const std::string& name) {
                return own(driver.clCreateKernel(twin.program.get(), name.c_str(), &status));
            };
            instance.kernel = create(kernel.name);
            if (!instance.kernel)
                instance.kernel =
                    create(twins->device->description.driver.renamingPrefix + kernel.name);
            require(status, "its twin");
        }
        instance.changes.resize(facts_.pointees.size());
        for (cl_uint i = 0; i < instance.changes.size(); ++i) {
            const KnownArgument& argument = kernel.arguments[i];
            if (instance.changes[i] == facts_.changes[i])
                continue;
            require(argument.isSharedMemory
                        ? driver.clSetKernelArgSVMPointer(instance.kernel.get(), i,
                                                          handleIn<void*>(argument))
                        : driver.clSetKernelArg(instance.kernel.get(), i, argument.size,
                                                argument.bytes.empty() ? nullptr
                                                                       : argument.bytes.data()),
                    "an argument of its twin");
            instance.changes[i] = facts_.changes[i];
        }
        for (const auto& [name, value] : kernel.settings)
            driver.clSetKernelExecInfo(instance.kernel.get(), name, value.size(), value.data());
        return instance;
    }

    cl_int enqueueTwin(LaunchCall call, const KnownKernel& kernel, PendingLaunch& launch)
    {
        launch.twin = twins->choose(facts_.step, hasSharedAllocations() || !kernel.settings.empty(),
                                    call.touches != nullptr, [this](const ShadowTable& shadow) {
                                        return HiddenArguments::fits(shadow, *twins, facts_);
                                    });
        const Twin& twin = *launch.twin;
        launch.stamp = nextStamp();
        HiddenArguments hidden(*twins, twin, facts_, call,
                               static_cast<std::uint32_t>(launch.stamp));
        for (const unsigned parameter : twin.offer.writtenUnmarked)
            if (const auto& memory = facts_.pointees[parameter].memory)
                stopFollowing(*memory);
        if (twin.program) {
            Instance& instance = instanceOf(twin, kernel);
            call.kernel = instance.kernel.get();
            hidden.set(call.kernel, static_cast<cl_uint>(instance.changes.size()), instance.hidden);
        }
        if (hidden.results) {
            launch.pinpointed =
                std::make_unique<Pinpointed>(Pinpointed{std::move(*hidden.results)});
            for (unsigned i = 0; i < facts_.pointees.size(); ++i)
                if (const auto& memory = facts_.pointees[i].memory)
                    launch.pinpointed->imageShapes[i] = memory->layout.imageShape;
        }
        launch.touches =
            hidden.touches.empty()
                ? nullptr
                : std::make_unique<Touches>(Touches{call.touches->id, std::move(hidden.touches)});
        launch.isInOrder = call.isInOrder;
        cl_event* const programs = call.event;
        if (programs != nullptr || call.waits.count() > 0 || LaunchWatch::needsEvent(launch))
            call.event = &launch.event;
        const cl_int status = call.enqueue();
        if (status == CL_SUCCESS && programs != nullptr)
            driver.clRetainEvent(*programs = launch.event);
        return status;
    }

    LaunchFacts facts_;
    /// `twins` keeps each of them.
    std::map<const Twin*, Instance> instances_;
};

namespace {

/// A kernel that runs as it is may write any of its buffers, and no marks would tell.
cl_int enqueueUnchecked(LaunchCall call, const KnownKernel& kernel)
{
    if (layer().settings.twins->followsUnsetMemory)
        for (const KnownArgument& argument : kernel.arguments)
            call.waits.add(markAllSet(call.queue, handleIn<cl_mem>(argument), call.waits));
    return call.enqueue();
}

} // namespace

cl_int enqueueChecked(const LaunchCall& call, KnownKernel& kernel, std::uint64_t number)
{
    if (!kernel.isToBeChecked || !layer().settings.twins->filter.takesLaunch(number))
        return enqueueUnchecked(call, kernel);
    PendingLaunch launch{.queue = call.queue,
                         .tally = kernel.tally,
                         .number = number,
                         .range = call.range(),
                         .stack = call.stack};
    std::string problem;
    if (volume(launch.range.global) > 0 &&
        (!launch.range.local || volume(*launch.range.local) > 0)) {
        try {
            const std::lock_guard lock(kernel.launching);
            if (StandIn* standIn = StandIn::of(kernel, call)) {
                launch.twins = standIn->twins;
                standIn->enqueue(call, kernel, launch);
                if (launch.touches)
                    call.touches->isMet = true;
                LaunchWatch::get().add(std::move(launch));
                return CL_SUCCESS;
            }
        } catch (const std::exception& error) {
            problem = error.what();
        }
    }
    const cl_int status = enqueueUnchecked(call, kernel);
    if (status != CL_SUCCESS || problem.empty()) {
        // No work-item runs, and a refusal is for the checks of the host to explain.
        ++launch.tally->begun;
        ++launch.tally->checked;
    } else if (!launch.twins || !launch.twins->offer.suitsReplay) {
        leaveOut(kernel.name, problem);
    }
    return status;
}

bool needsReplay(const LaunchCall& call, KnownKernel& kernel)
{
    try {
        const std::lock_guard lock(kernel.launching);
        const StandIn* standIn = StandIn::of(kernel, call);
        return standIn != nullptr && standIn->twins->offer.suitsReplay;
    } catch (const std::exception&) {
        // Its launch will meet the same, and say so.
        return false;
    }
}

} // namespace clyde::layer
