#pragma once

#include "host/command_order.h"
#include "host/mistakes.h"
#include "layer.h"

#include <mutex>

// The objects that the program has made, and its own references to them.
namespace clyde::layer {

/// Guards all that the host's checks keep. Never held during a call to the driver, which may call
/// back, nor while a stack is taken.
inline std::mutex hostMutex;

enum class ObjectKind { Context, Queue, Memory, Sampler, Program, Kernel, Event };

struct HostObject {
    /// "buffer", "queue".
    std::string_view noun() const;
    bool isReleased() const { return references <= 0 && !isRevived && callbacks == 0; }

    ObjectKind kind = ObjectKind::Context;
    void* handle = nullptr;
    cl_context context = nullptr;
    std::atomic<std::int64_t> references = 1;
    /// A query has given its handle out after its last release, so another object keeps it alive.
    std::atomic<bool> isRevived = false;
    /// Those that are running with it as their argument.
    std::atomic<int> callbacks = 0;
    HostStack made;
    HostStack released;
    /// It would do no harm to put off its last release.
    bool canBeHeld = false;
    /// That has been put off, so that no new object gets its handle.
    bool isHeld = false;
    std::uint64_t bytes = 0;
    bool isImage = false;
    /// Objects that differ in this are no pile: a kernel's name, a program's source.
    std::uint64_t identity = 0;
};

struct HostQueue : HostObject {
    static constexpr ObjectKind itsKind = ObjectKind::Queue;

    cl_device_id device = nullptr;
    /// Never freed, since stamps point to it.
    QueueOrder* order = nullptr;
};

struct HostEvent : HostObject {
    static constexpr ObjectKind itsKind = ObjectKind::Event;

    Place place;
};

struct HostProgram : HostObject {
    static constexpr ObjectKind itsKind = ObjectKind::Program;

    std::shared_ptr<Failure> failedBuild;
};

template <typename Object>
std::shared_ptr<Object> newObject()
{
    auto object = std::make_shared<Object>();
    object->kind = Object::itsKind;
    return object;
}

void addObject(std::shared_ptr<HostObject> object, void* handle, cl_context context,
               HostCall& call);

/// Null if there is none.
std::shared_ptr<HostObject> findObject(const void* handle);

/// The object behind a handle that `call` is given. Reports a handle that has been released, that
/// is none, or that a failed call should have made; the call may then be refused, and gets null.
std::shared_ptr<HostObject> useObject(const void* handle, ObjectKind kind, HostCall& call);

template <typename Object>
std::shared_ptr<Object> use(const void* handle, HostCall& call)
{
    return std::static_pointer_cast<Object>(useObject(handle, Object::itsKind, call));
}

/// Reports it, and refuses the call if the driver's own object may have gone.
void reportReleased(const HostObject& object, const std::string& what, HostCall& call,
                    const std::string& parameter = {});

/// That is why a null handle of this kind may turn up.
void noteFailedCreation(ObjectKind kind, std::shared_ptr<Failure> failure);
std::shared_ptr<Failure> failedCreationOf(ObjectKind kind);

/// Lets go of the objects whose last release has been put off.
void releaseHeldObjects();

/// Whether commands in this context may run at the same time.
bool hasConcurrency(cl_context context);
/// In any context.
inline bool hasEverHadConcurrency = false;
/// That of its newest queue; null if it has none.
cl_device_id deviceInUse(cl_context context);

std::vector<std::shared_ptr<HostObject>> liveObjects();

/// What the program may do through functions of extensions, which pass no layer.
struct UnseenCalls {
    std::atomic<bool> makeObjects;
    std::atomic<bool> enqueue;
    std::atomic<bool> setArguments;
};
inline UnseenCalls unseenCalls;

/// These give what the program is to be told. `pass` makes the call.
cl_int retain(void* handle, ObjectKind kind, cl_int (*pass)(void*));
cl_int release(void* handle, ObjectKind kind, cl_int (*pass)(void*));
/// A query has given it to the program.
void revive(const void* handle);

/// "clReleaseEvent".
std::string releaseCallOf(ObjectKind kind);

/// Changes whenever a queue or a kernel has been released for the last time.
inline std::atomic<std::uint64_t> lastReleases;

/// As `use`, but with no lock if the thread's last call was given the same. The pointer lasts as
/// long as the program keeps the object.
template <typename Object>
Object* useAgain(const void* handle, HostCall& call)
{
    thread_local struct {
        const void* handle;
        Object* object;
        std::uint64_t releases;
    } last{};
    if (const std::uint64_t releases = lastReleases;
        last.handle != handle || last.object == nullptr || last.releases != releases) {
        const std::shared_ptr<Object> object = use<Object>(handle, call);
        if (!object || object->isReleased())
            return object.get();
        last = {handle, object.get(), releases};
    }
    return last.object;
}

} // namespace clyde::layer
