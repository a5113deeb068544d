#pragma once

#include "kernel_twins.h"
#include "launch_call.h"
#include "launch_facts.h"

namespace clyde::layer {

/// What a twin takes after the program's arguments, for one launch. Its calls refuse, with the
/// reason.
class HiddenArguments {
public:
    /// As `clSetKernelArg` takes it: a number or a handle, or with no `size`, bytes of local
    /// memory.
    struct Value {
        std::uint64_t bits = 0;
        std::size_t size = 0;

        bool operator==(const Value&) const = default;
    };

    /// Commands that must come before the launch join the wait list of `call`.
    HiddenArguments(const KernelTwins& twins, const Twin& twin, const LaunchFacts& facts,
                    LaunchCall& call, std::uint32_t stamp)
        : twins_(twins), twin_(twin), facts_(facts), call_(call), stamp_(stamp)
    {
    }

    /// From the parameter `first` on. `held` is what the kernel was given last.
    void set(cl_kernel kernel, cl_uint first, std::vector<Value>& held);

    /// Whether the whole shadow of this launch has room on the device.
    static bool fits(const ShadowTable& shadow, const KernelTwins& twins, const LaunchFacts& facts);

    /// Of a twin that pinpoints races.
    std::optional<DeviceWords> results;
    /// As in `Touches`.
    std::map<unsigned, DeviceWords> touches;

private:
    Value valueOf(const protocol::HiddenArgument& hidden);
    Value shadowValueOf(const protocol::HiddenArgument& hidden);
    Value clearedScratch(std::size_t size);
    Value keep(Memory memory);

    const KernelTwins& twins_;
    const Twin& twin_;
    const LaunchFacts& facts_;
    LaunchCall& call_;
    std::uint32_t stamp_;
    std::optional<ShadowLayout> layout_;
    std::unique_lock<std::mutex> scratchLock_;
    /// Until the launch is in the queue; then the driver keeps them.
    std::vector<Memory> kept_;
    /// Buffers that are given twice share their marks.
    std::map<unsigned, Value> marks_;
};

} // namespace clyde::layer
