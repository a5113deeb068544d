// A driver often aborts, or uses a null pointer, when an allocation fails. So the worker's
// allocators say when one does, and the session then does not take the crash for a kernel's.

#include "protocol/worker_messages.h"

#include <cerrno>
#include <unistd.h>

#ifndef __SANITIZE_ADDRESS__
// NOLINTBEGIN: these are the C library's names.
extern "C" {

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

static void* noted(void* memory)
{
    using clyde::protocol::outOfMemoryMark;
    if (memory == nullptr)
        std::ignore = write(STDERR_FILENO, outOfMemoryMark.data(), outOfMemoryMark.size());
    return memory;
}

void* malloc(size_t size) noexcept
{
    return noted(__libc_malloc(size));
}

void* calloc(size_t count, size_t size) noexcept
{
    return noted(__libc_calloc(count, size));
}

void* memalign(size_t alignment, size_t size) noexcept
{
    return noted(__libc_memalign(alignment, size));
}

void* aligned_alloc(size_t alignment, size_t size) noexcept
{
    return memalign(alignment, size);
}

int posix_memalign(void** memory, size_t alignment, size_t size) noexcept
{
    *memory = memalign(alignment, size);
    return *memory != nullptr ? 0 : ENOMEM;
}
}
// NOLINTEND
#endif
