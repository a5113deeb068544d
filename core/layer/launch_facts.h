#pragma once

#include "known_memory.h"
#include "known_programs.h"
#include "protocol/frontend_messages.h"

namespace clyde::layer {

/// What is known of a kernel's next launch. It is kept from launch to launch, since most arguments
/// stay as they are.
class LaunchFacts {
public:
    /// What a parameter points to: a buffer, an image, or shared virtual memory.
    struct Pointee {
        /// Null for shared virtual memory.
        std::shared_ptr<KnownMemory> memory;
        /// 0 for a null pointer; else the same for all that lies in one allocation.
        std::uint64_t allocation = 0;
        /// Within the allocation.
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
        protocol::BufferFacts buffer;
        cl_mem handle = nullptr;
    };

    LaunchFacts(const Signature& kernel, std::uint64_t maxGroupSize);

    /// Refuses, with the reason, if the launch cannot be checked.
    void update(const KnownKernel& kernel, const NDRange& range, bool allowsUnevenGroups);
    /// As `SeenLaunch` has them.
    std::string argumentBytes(const KnownKernel& kernel) const;
    /// The first parameter that is given the very same memory.
    unsigned firstWithMemoryOf(unsigned parameter) const;

    protocol::StepFacts step;
    std::vector<Pointee> pointees;
    /// For each parameter, a number that changes when a twin must be given the argument again.
    std::vector<std::uint64_t> changes;
    bool usesSharedMemory = false;
    /// Two parameters have some bytes in common, and not all.
    bool hasOverlap = false;

private:
    void take(unsigned index, const KnownArgument& argument);
    void takeMemory(unsigned index, const KnownArgument& argument);
    bool isAsTaken(unsigned index, const KnownArgument& argument) const;
    bool mayAlias() const;
    void relateMemory();

    const Signature& kernel_;
    /// As they were last taken.
    std::vector<KnownArgument> taken_;
    std::vector<Pointee> formerPointees_;
    bool hasNewMemory_ = false;
    bool hasSwappedMemory_ = false;
};

} // namespace clyde::layer
