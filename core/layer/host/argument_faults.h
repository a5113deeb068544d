#pragma once

#include "host/host_memory.h"

// What can be wrong with a call that sets an argument, in words.
namespace clyde::layer {

struct GivenArgument {
    /// Null if the kernel's source is not known.
    const Parameter* parameter = nullptr;
    unsigned index = 0;
    std::size_t size = 0;
    const void* value = nullptr;
    /// The first bytes of the value.
    std::uint64_t bits = 0;
};

/// "`gain`", "argument 1".
std::string nameOfArgument(const Parameter* parameter, std::size_t index);

Fault faultOfIndex(const KernelSource& kernel, std::size_t count, unsigned index);

/// One that a driver could crash on. `object` is null if the handle is none.
std::optional<Fault> faultOfHandle(const GivenArgument& given, const HostObject* object);

/// There is always one if the driver has refused the argument.
std::optional<Fault> faultOfArgument(const GivenArgument& given, const HostObject* object,
                                     cl_context context, int status);

/// Whether these bits, given for a `float` or a `double`, are worth asking `doubtOfBits` about.
inline bool mayNotBeReal(std::int64_t bits, std::size_t size)
{
    return bits != 0 && bits >= -(1 << 20) &&
           bits <= (size == 4 ? 1 << 20 : std::int64_t{UINT32_MAX});
}

/// A warning, if a number's bits plainly have another type.
std::optional<Fault> doubtOfBits(const GivenArgument& given, bool isFirst);

} // namespace clyde::layer
