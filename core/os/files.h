#pragma once

#include "model/encoding.h"
#include "os/descriptor.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Every function here refuses with a message that names the file and the cause.
namespace clyde::os {

/// A regular file: a pipe or a device would block, or never end.
class InputFile {
public:
    explicit InputFile(std::string path);

    const std::string& path() const { return path_; }
    std::uint64_t size() const { return size_; }
    std::uint64_t remaining() const { return size_ - position_; }
    /// Fills all of `bytes`.
    void read(std::span<std::byte> bytes);
    std::string readString(std::uint64_t size);

private:
    std::string path_;
    Descriptor file_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
};

/// Writes beside the target and renames, so that a failure leaves the old file whole.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    /// Waits for the disk: for what the user typed, which no run can make again.
    void sync();
    void commit();

private:
    [[noreturn]] void refuse() const;

    std::string path_;
    std::string target_;
    std::string temporary_;
    bool isUnnamed_ = false;
    Descriptor file_;
};

std::string readBytes(const std::string& path);

constexpr std::uint64_t largestTextFile = 64U << 20U;

DecodedText readTextFile(const std::string& path, std::uint64_t sizeLimit = largestTextFile);

/// Atomic, and on the disk when it returns.
void writeFile(const std::string& path, std::string_view bytes);

/// Atomic, and safe from a crash of this process, though not from a power cut.
void writeFileUnsynced(const std::string& path, std::string_view bytes);

/// With the folders above it.
void makeFolder(const std::string& path);

/// It goes with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

enum class Lock { Shared, Alone };

/// Creates the file, and waits for the lock, which lasts as long as the descriptor.
Descriptor lockFile(const std::string& path, Lock lock);
bool isLocked(const std::string& path);

/// Changes whenever the file does; empty if there is no such file.
std::string fileStamp(const std::string& path);

} // namespace clyde::os
