#pragma once

#include "protocol/twin_messages.h"

// The stack of every launch is taken, since any may fail. That must cost far less than the launch.
namespace clyde::layer {

struct ScriptFrame {
    /// Its function and file, which are never freed.
    const HostFrame* code = nullptr;
    int line = 0;

    auto operator<=>(const ScriptFrame&) const = default;
};

/// Equal stacks are one, which is never freed.
struct HostStack {
    const std::vector<std::uintptr_t>* returnAddresses = nullptr;
    const std::vector<ScriptFrame>* script = nullptr;

    auto operator<=>(const HostStack&) const = default;
};

HostStack currentStack();

/// From the program's call of OpenCL outwards.
protocol::CallStack describe(const HostStack& stack);

} // namespace clyde::layer
