#include "os/shared_memory.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <mutex>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace clyde::os {
namespace {

struct FileMapping {
    std::string file;
    std::size_t size = 0;
    std::shared_ptr<void> start;
};

FileMapping mapWholeFile(const std::string& path, std::size_t leastSize)
{
    const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
    const off_t present = file ? lseek(file.get(), 0, SEEK_END) : -1;
    const off_t size = std::max(present, static_cast<off_t>(leastSize));
    if (present < 0 || ftruncate(file.get(), size) != 0)
        throwSystemError("share memory");
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (start == MAP_FAILED)
        throw std::bad_alloc();
    return {path, static_cast<std::size_t>(size),
            std::shared_ptr<void>(start, [size](void* at) { munmap(at, size); })};
}

} // namespace

MemoryFile::MemoryFile()
{
    // glibc has a function and a name for these only from 2.27.
    constexpr unsigned closesOnExec = 1;
    file_ = Descriptor(static_cast<int>(syscall(SYS_memfd_create, "clyde", closesOnExec)));
    if (!file_)
        throwSystemError("share memory");
}

std::string MemoryFile::path() const
{
    return fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
}

Bytes mapShared(const SharedPlace& place, std::size_t size)
{
    // Guards `last`.
    static std::mutex mutex;
    static FileMapping last;
    const std::scoped_lock lock(mutex);
    if (last.file != place.file || last.size < place.offset + size)
        last = mapWholeFile(place.file, place.offset + size);
    return {{static_cast<std::byte*>(last.start.get()) + place.offset, size}, place, last.start};
}

} // namespace clyde::os
