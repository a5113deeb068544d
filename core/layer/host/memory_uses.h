#pragma once

#include "host/objects.h"
#include "model/box.h"

// Finds commands that use one memory with nothing to order them. What a kernel really touches is
// for `clyde check` to work out, so a pair with a launch in it is only a suspect. All here needs
// `hostMutex`.
namespace clyde::layer {

/// What a kernel's source says of it.
struct KernelSource {
    std::string name;
    /// As in `KernelOffer`. Empty if there is no signature.
    std::string id;
    Signature signature;
    std::string options;
    /// The user has left it out.
    bool isSkipped = false;
    /// How many more of its launches are worth a twin that notes what they touch.
    std::atomic<int> launchesToNote = 4;
    /// How many of its uses have been told, and how often one has called for more notes.
    std::uint64_t usesTold = 0;
    unsigned suspicions = 0;
};

/// A command that is in a queue.
struct Issued {
    Place place;
    const char* name = "";
    HostStack stack;
    /// Of a launch. Never freed.
    KernelSource* kernel = nullptr;
    std::uint64_t launch = 0;
    NDRange range;
    /// For each parameter: a value's first bytes, or the size of its memory.
    std::vector<std::uint64_t> facts;
    /// As in `protocol::MemoryUse`.
    std::uint64_t touches = 0;
};

protocol::StepFacts stepOf(const Issued& launch);

struct MemoryUse {
    std::shared_ptr<const Issued> command;
    /// From the start of the whole buffer. For a launch, all of its argument.
    Box box;
    bool isWrite = false;
    unsigned parameter = 0;
};

/// The uses of one buffer with its sub-buffers, of one image, or of the host's memory, that may not
/// have ended.
class MemoryUses {
public:
    /// `memory` is null for the host's.
    void add(MemoryUse use, const HostObject* memory);
    bool mayBeWriting(const Box& box) const;
    /// That memory has been given out anew.
    void forget(const Box& box);

private:
    struct Recent {
        QueueOrder* queue = nullptr;
        bool areWrites = false;
        std::deque<MemoryUse> uses;
        /// The last one that had to make room before it had ended.
        Stamp dropped;
    };

    std::vector<Recent> recent_;
};

MemoryUses& usesOfHostMemory();

/// A suspect in which a command waits for a user event is judged only when that is set.
void setGate(Gate& gate);

} // namespace clyde::layer
