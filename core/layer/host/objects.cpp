#include "host/objects.h"

#include <fmt/core.h>

namespace clyde::layer {
namespace {

constexpr std::size_t mostRemembered = 4096;
constexpr std::size_t mostHeld = 64;
constexpr std::uint64_t mostHeldBytes = 16U << 20U;

struct KindFacts {
    std::string_view noun;
    const char* retain;
    const char* release;
    cl_int error;
};

const KindFacts& factsOf(ObjectKind kind)
{
    static constexpr std::array<KindFacts, 7> all{
        {{"context", "clRetainContext", "clReleaseContext", CL_INVALID_CONTEXT},
         {"queue", "clRetainCommandQueue", "clReleaseCommandQueue", CL_INVALID_COMMAND_QUEUE},
         {"buffer", "clRetainMemObject", "clReleaseMemObject", CL_INVALID_MEM_OBJECT},
         {"sampler", "clRetainSampler", "clReleaseSampler", CL_INVALID_SAMPLER},
         {"program", "clRetainProgram", "clReleaseProgram", CL_INVALID_PROGRAM},
         {"kernel", "clRetainKernel", "clReleaseKernel", CL_INVALID_KERNEL},
         {"event", "clRetainEvent", "clReleaseEvent", CL_INVALID_EVENT}}};
    return all.at(static_cast<std::size_t>(kind));
}

struct Held {
    std::shared_ptr<HostObject> object;
    cl_int (*release)(void*) = nullptr;
};

struct Objects {
    /// Also those that have been released lately.
    std::unordered_map<const void*, std::shared_ptr<HostObject>> byHandle;
    std::deque<std::shared_ptr<HostObject>> released;
    std::deque<Held> held;
    std::uint64_t heldBytes = 0;
    std::vector<std::shared_ptr<HostQueue>> queues;
    std::map<ObjectKind, std::shared_ptr<Failure>> failedCreations;
};

Objects& allObjects()
{
    static auto* const objects = new Objects;
    return *objects;
}

/// The oldest that are held, until they are few enough.
void releaseHeld(std::size_t most)
{
    for (;;) {
        std::unique_lock lock(hostMutex);
        if (allObjects().held.size() <= most && allObjects().heldBytes <= mostHeldBytes)
            return;
        const Held oldest = std::move(allObjects().held.front());
        allObjects().held.pop_front();
        allObjects().heldBytes -= oldest.object->bytes;
        oldest.object->isHeld = false;
        lock.unlock();
        oldest.release(oldest.object->handle);
    }
}

void remember(std::shared_ptr<HostObject> object)
{
    allObjects().released.push_back(std::move(object));
    if (allObjects().released.size() <= mostRemembered)
        return;
    // One that something else refers to may come back through a query.
    const std::shared_ptr<HostObject> oldest = std::move(allObjects().released.front());
    allObjects().released.pop_front();
    const auto entry = allObjects().byHandle.find(oldest->handle);
    if (entry != allObjects().byHandle.end() && entry->second == oldest && oldest->isReleased() &&
        oldest.use_count() == 2 &&
        (oldest->kind == ObjectKind::Event || oldest->kind == ObjectKind::Memory ||
         oldest->kind == ObjectKind::Kernel))
        allObjects().byHandle.erase(entry);
}

void refuse(ObjectKind kind, HostCall& call)
{
    call.refusal = factsOf(kind).error;
    call.isExplained = true;
}

} // namespace

std::string_view HostObject::noun() const
{
    return isImage ? "image" : factsOf(kind).noun;
}

std::string releaseCallOf(ObjectKind kind)
{
    return factsOf(kind).release;
}

void addObject(std::shared_ptr<HostObject> object, void* handle, cl_context context, HostCall& call)
{
    object->handle = handle;
    object->context = context;
    object->made = call.stack();
    const std::lock_guard lock(hostMutex);
    if (object->kind == ObjectKind::Queue) {
        auto& queues = allObjects().queues;
        queues.push_back(std::static_pointer_cast<HostQueue>(object));
        hasEverHadConcurrency =
            hasEverHadConcurrency || queues.size() > 1 || !queues[0]->order->isInOrder;
    }
    allObjects().byHandle[handle] = std::move(object);
}

std::shared_ptr<HostObject> findObject(const void* handle)
{
    const std::lock_guard lock(hostMutex);
    const auto found = allObjects().byHandle.find(handle);
    return found == allObjects().byHandle.end() ? nullptr : found->second;
}

void reportReleased(const HostObject& object, const std::string& what, HostCall& call,
                    const std::string& parameter)
{
    std::unique_lock lock(hostMutex);
    const bool isHeld = object.isHeld;
    const Fault fault{fmt::format("{} has been released", what),
                      fmt::format("Release it after its last use, or keep it with `{}`.",
                                  factsOf(object.kind).retain),
                      parameter,
                      {{"its last release", object.released}, {"it was made here", object.made}}};
    lock.unlock();
    report(call, fault);
    if (!isHeld)
        refuse(object.kind, call);
}

std::shared_ptr<HostObject> useObject(const void* handle, ObjectKind kind, HostCall& call)
{
    std::shared_ptr<HostObject> object = findObject(handle);
    if (object && object->kind == kind && !object->isReleased())
        return object;
    const std::string_view noun = factsOf(kind).noun;
    if (handle == nullptr) {
        if (const auto failure = failedCreationOf(kind)) {
            failure->ignore(call, fmt::format("the program goes on, and passes the null {}", noun));
            call.isExplained = true;
            call.cause = failure;
        }
        return nullptr;
    }
    // An extension may have made a new object with an old one's handle.
    if (unseenCalls.makeObjects && !(object && (object->isHeld || !object->isReleased())))
        return nullptr;
    if (object && object->kind == kind) {
        reportReleased(*object, fmt::format("the {}", object->noun()), call);
        return call.refusal == 0 ? object : nullptr;
    }
    if (const auto failure = failedCreationOf(kind); failure && kind == ObjectKind::Event)
        failure->ignore(call, "the program goes on, and uses the event that the call never made");
    else if (object && !object->isReleased())
        report(call, {fmt::format("it needs a {}, and is given a {}", noun, object->noun()),
                      "Check the order of the arguments.",
                      {},
                      {{"that was made here", object->made}}});
    else
        report(call,
               {fmt::format("the {} is none that OpenCL has made, or has been released", noun),
                "Pass the handle itself, from a variable that has been set."});
    refuse(kind, call);
    return nullptr;
}

cl_int retain(void* handle, ObjectKind kind, cl_int (*pass)(void*))
{
    HostCall call{factsOf(kind).retain};
    const auto object = handle != nullptr ? useObject(handle, kind, call) : nullptr;
    if (call.refusal != 0 || (object && object->isReleased()))
        return factsOf(kind).error;
    if (object)
        ++object->references;
    return pass(handle);
}

cl_int release(void* handle, ObjectKind kind, cl_int (*pass)(void*))
{
    HostCall call{factsOf(kind).release};
    auto object = handle != nullptr ? useObject(handle, kind, call) : nullptr;
    if (call.refusal != 0 || (object && object->isReleased()))
        return factsOf(kind).error;
    if (!object || --object->references != 0 || object->isRevived ||
        object->released != HostStack())
        return pass(handle);

    const HostStack stack = call.stack();
    if (kind == ObjectKind::Queue || kind == ObjectKind::Kernel)
        ++lastReleases;
    std::unique_lock lock(hostMutex);
    object->released = stack;
    const bool isHeld = object->isHeld = object->canBeHeld && object->bytes <= mostHeldBytes;
    if (isHeld) {
        allObjects().held.push_back({object, pass});
        allObjects().heldBytes += object->bytes;
    }
    if (kind == ObjectKind::Queue)
        std::erase(allObjects().queues, object);
    remember(std::move(object));
    lock.unlock();
    // What is held must not keep a context or a queue alive.
    releaseHeld(kind == ObjectKind::Context || kind == ObjectKind::Queue ? 0 : mostHeld);
    return isHeld ? CL_SUCCESS : pass(handle);
}

void revive(const void* handle)
{
    if (const auto object = findObject(handle); object && object->references <= 0)
        object->isRevived = true;
}

void releaseHeldObjects()
{
    releaseHeld(0);
}

void noteFailedCreation(ObjectKind kind, std::shared_ptr<Failure> failure)
{
    const std::lock_guard lock(hostMutex);
    allObjects().failedCreations[kind] = std::move(failure);
}

std::shared_ptr<Failure> failedCreationOf(ObjectKind kind)
{
    const std::lock_guard lock(hostMutex);
    return allObjects().failedCreations[kind];
}

bool hasConcurrency(cl_context context)
{
    const std::lock_guard lock(hostMutex);
    unsigned lanes = 0;
    for (const auto& queue : allObjects().queues)
        if (queue->context == context)
            lanes += queue->order->isInOrder ? 1 : 2;
    return lanes > 1;
}

cl_device_id deviceInUse(cl_context context)
{
    const std::lock_guard lock(hostMutex);
    cl_device_id device = nullptr;
    for (const auto& queue : allObjects().queues)
        device = queue->context == context ? queue->device : device;
    return device;
}

std::vector<std::shared_ptr<HostObject>> liveObjects()
{
    const std::lock_guard lock(hostMutex);
    std::vector<std::shared_ptr<HostObject>> live;
    for (const auto& [handle, object] : allObjects().byHandle)
        if (object->references > 0)
            live.push_back(object);
    return live;
}

} // namespace clyde::layer
