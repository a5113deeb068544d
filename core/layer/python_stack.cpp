#include "python_stack.h"

#include "os/own_process.h"

#include <unordered_map>

// Uses the interpreter that the process has, whatever its version, through functions of its C API
// that are the same in all.
namespace clyde::layer {
namespace {

constexpr std::size_t mostScriptFrames = 32;

struct Object;

struct Python {
    template <typename Signature>
    Signature* find(const char* name)
    {
        void* symbol = os::loadedSymbol(name);
        isWhole = isWhole && symbol != nullptr;
        return reinterpret_cast<Signature*>(symbol);
    }

    bool isWhole = true;
    int (*isRunning)() = find<int()>("Py_IsInitialized");
    void* (*threadState)() = find<void*()>("PyGILState_GetThisThreadState");
    int (*lock)() = find<int()>("PyGILState_Ensure");
    void (*unlock)(int) = find<void(int)>("PyGILState_Release");
    Object* (*currentFrame)() = find<Object*()>("PyEval_GetFrame");
    Object* (*callerOf)(Object*) = find<Object*(Object*)>("PyFrame_GetBack");
    Object* (*codeOf)(Object*) = find<Object*(Object*)>("PyFrame_GetCode");
    int (*lineOf)(Object*) = find<int(Object*)>("PyFrame_GetLineNumber");
    Object* (*attribute)(Object*, const char*) =
        find<Object*(Object*, const char*)>("PyObject_GetAttrString");
    Object* (*toBytes)(Object*) = find<Object*(Object*)>("PyUnicode_EncodeFSDefault");
    const char* (*bytesOf)(Object*) = find<const char*(Object*)>("PyBytes_AsString");
    void (*clearError)() = find<void()>("PyErr_Clear");
    void (*retain)(Object*) = find<void(Object*)>("Py_IncRef");
    void (*release)(Object*) = find<void(Object*)>("Py_DecRef");
    /// The interpreter's lock guards it. Each code object is kept, so that its address stays its
    /// own.
    std::unordered_map<Object*, HostFrame> codes;

    std::string textOf(Object* code, const char* name) const
    {
        Object* value = attribute(code, name);
        Object* bytes = value != nullptr ? toBytes(value) : nullptr;
        std::string text = bytes != nullptr ? bytesOf(bytes) : "";
        if (bytes == nullptr)
            clearError();
        release(bytes);
        release(value);
        return text;
    }

    const HostFrame* describeCodeOf(Object* frame)
    {
        Object* code = codeOf(frame);
        const auto [entry, isNew] = codes.try_emplace(code);
        if (isNew)
            entry->second = {textOf(code, "co_name"), textOf(code, "co_filename")};
        else
            release(code);
        return &entry->second;
    }
};

Python& python()
{
    static auto* const api = new Python;
    return *api;
}

} // namespace

std::vector<ScriptFrame> pythonStack()
{
    Python& api = python();
    if (!api.isWhole || api.isRunning() == 0 || api.threadState() == nullptr)
        return {};
    std::vector<ScriptFrame> frames;
    const int before = api.lock();
    Object* frame = api.currentFrame();
    api.retain(frame);
    while (frame != nullptr && frames.size() < mostScriptFrames) {
        frames.push_back({api.describeCodeOf(frame), api.lineOf(frame)});
        api.release(std::exchange(frame, api.callerOf(frame)));
    }
    api.release(frame);
    api.unlock(before);
    return frames;
}

std::string pythonModule()
{
    return os::moduleAt(reinterpret_cast<std::uintptr_t>(python().currentFrame)).path;
}

} // namespace clyde::layer
