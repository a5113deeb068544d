#pragma once

#include "host/memory_uses.h"

namespace clyde::layer {

struct Mapping {
    const void* pointer = nullptr;
    /// What is mapped, and all of the buffer or sub-buffer that it is mapped through.
    Box box;
    Box object;
    bool isForWriting = false;
    std::shared_ptr<const Issued> command;
};

/// A buffer, an image or a pipe.
struct HostMemory : HostObject {
    static constexpr ObjectKind itsKind = ObjectKind::Memory;

    cl_mem_flags flags = 0;
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    /// Of a sub-buffer.
    std::shared_ptr<HostMemory> parent;
    /// The buffer that an image is made from.
    std::shared_ptr<HostMemory> pixels;
    /// In bytes or pixels, from the start of the whole buffer.
    Box extent;
    /// Of an image, slowest first.
    Shape shape;

    // These count only where there is no parent.
    MemoryUses uses;
    std::vector<Mapping> mappings;

    HostMemory& root() { return parent ? *parent : *this; }
};

} // namespace clyde::layer
