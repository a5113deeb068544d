#include "host_stack.h"

#include "model/text.h"
#include "os/own_process.h"
#include "python_stack.h"

#include <algorithm>
#include <mutex>
#include <unwind.h>

namespace clyde::layer {
namespace {

constexpr std::size_t mostNativeFrames = 64;

template <typename Value>
const Value* interned(const Value& value)
{
    static std::mutex mutex;
    static auto* const all = new std::set<Value>;
    const std::lock_guard lock(mutex);
    return &*all->insert(value).first;
}

/// Unwinding takes longer than a small launch. But if we are as deep as we once were, and each
/// return address still lies where it lay then, this is the same stack.
struct Unwound {
    const void* depth = nullptr;
    std::array<const std::uintptr_t*, mostNativeFrames> slots{};
    const std::vector<std::uintptr_t>* addresses = nullptr;

    __attribute__((no_sanitize("address"))) bool isAt(const void* now) const
    {
        for (std::size_t i = 0; depth == now && i < addresses->size(); ++i)
            if (*slots[i] != (*addresses)[i])
                return false;
        return depth == now;
    }
};

Unwound unwind(const void* depth)
{
    struct Walk {
        Unwound unwound;
        std::vector<std::uintptr_t> addresses;
    } walk{{depth}};
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* state) {
            Walk& walk = *static_cast<Walk*>(state);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): an unwinder gives numbers
            const auto* slot = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1;
            const std::uintptr_t address = _Unwind_GetIP(context);
            if (address != 0 && slot > walk.unwound.depth) {
                walk.unwound.slots.at(walk.addresses.size()) = slot;
                walk.addresses.push_back(address);
            }
            return walk.addresses.size() < mostNativeFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &walk);
    walk.unwound.addresses = interned(walk.addresses);
    return walk.unwound;
}

__attribute__((noinline)) const std::vector<std::uintptr_t>* nativeStack()
{
    // With no destructor, since a static object's own may still launch.
    thread_local std::array<Unwound, 32> recent;
    thread_local std::size_t oldest = 0;
    const void* depth = __builtin_frame_address(0);
    for (const Unwound& known : recent)
        if (known.isAt(depth))
            return known.addresses;
    return (recent.at(oldest++ % recent.size()) = unwind(depth)).addresses;
}

} // namespace

HostStack currentStack()
{
    const std::vector<ScriptFrame> script = pythonStack();
    return {nativeStack(), script.empty() ? nullptr : interned(script)};
}

protocol::CallStack describe(const HostStack& stack)
{
    const std::string own = os::moduleAt(reinterpret_cast<std::uintptr_t>(&currentStack)).path;
    const std::string interpreter = stack.script != nullptr ? pythonModule() : "";
    protocol::CallStack described;
    if (stack.returnAddresses == nullptr)
        return described;
    for (const std::uintptr_t address : *stack.returnAddresses) {
        // A return address may be the start of the next line.
        const os::Module module = os::moduleAt(address - 1);
        if (!interpreter.empty() && module.path == interpreter)
            break;
        if (!described.native.empty() ||
            (module.path != own && !contains(module.path, "/libOpenCL")))
            described.native.push_back({module.path, address - 1 - module.bias});
    }
    for (std::size_t i = 0; stack.script != nullptr && i < stack.script->size(); ++i) {
        described.script.push_back(*stack.script->at(i).code);
        described.script.back().line = static_cast<unsigned>(std::max(stack.script->at(i).line, 0));
    }
    return described;
}

} // namespace clyde::layer
