#include "os/files.h"

#include "model/finding.h"
#include "model/text.h"

#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clyde::os {

InputFile::InputFile(std::string path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    struct stat status {};
    if (!file_ || fstat(file_.get(), &status) != 0)
        throw Refusal(fmt::format("Cannot read {}: {}", path_, std::strerror(errno)));
    if (!S_ISREG(status.st_mode))
        throw Refusal(fmt::format("Cannot read {}: it is {}, not a file", path_,
                                  S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe"));
    size_ = static_cast<std::uint64_t>(status.st_size);
}

void InputFile::read(std::span<std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t size = ::read(file_.get(), bytes.data(), bytes.size());
        if (size == 0)
            throw Refusal(fmt::format("{} is cut short after {}: write or copy it again", path_,
                                      counted(position_, "byte")));
        if (size < 0 && errno != EINTR)
            throw Refusal(fmt::format("Cannot read {}: {}", path_, std::strerror(errno)));
        if (size > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(size));
            position_ += static_cast<std::uint64_t>(size);
        }
    }
}

std::string InputFile::readString(std::uint64_t size)
{
    // One byte too many is enough for `read` to refuse a size that a header lied about.
    std::string text(std::min(size, remaining() + 1), '\0');
    read(std::as_writable_bytes(std::span(text)));
    return text;
}

OutputFile::OutputFile(std::string path) : path_(std::move(path))
{
    struct stat old {};
    const bool exists = stat(path_.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        // Renaming over /dev/stdout or /dev/null would replace the device itself.
        file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    } else if (!exists || access(path_.c_str(), W_OK) == 0) {
        static std::atomic<unsigned> serial;
        std::error_code error;
        const std::string resolved =
            exists ? std::filesystem::canonical(path_, error).string() : "";
        target_ = resolved.empty() ? path_ : resolved;
        temporary_ = std::filesystem::path(target_).replace_filename(
            fmt::format(".clyde-{}-{}.tmp", getpid(), serial++));
        // Without a name until it is whole, so that nothing stays behind if we are killed.
        const std::string folder = std::filesystem::path(target_).replace_filename(".");
        file_ = Descriptor(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
        isUnnamed_ = static_cast<bool>(file_);
        if (!isUnnamed_)
            file_ =
                Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (file_ && exists)
            fchmod(file_.get(), old.st_mode & 07777U);
    }
    if (!file_)
        refuse();
}

OutputFile::~OutputFile()
{
    if (!temporary_.empty())
        unlink(temporary_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes)
{
    while (!bytes.empty()) {
        const ssize_t size = ::write(file_.get(), bytes.data(), bytes.size());
        if (size >= 0)
            bytes = bytes.subspan(static_cast<std::size_t>(size));
        else if (errno != EINTR)
            refuse();
    }
}

void OutputFile::sync()
{
    if (!temporary_.empty() && fsync(file_.get()) != 0)
        refuse();
}

void OutputFile::commit()
{
    if (isUnnamed_ && linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file_.get()).c_str(),
                             AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
        refuse();
    if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0)
        refuse();
    temporary_.clear();
}

void OutputFile::refuse() const
{
    const int cause = errno;
    const bool isFull = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    throw Refusal(
        Finding{.message = fmt::format("Cannot write {}: {}", path_, std::strerror(cause)),
                .advice = isFull ? "Free some space, or choose another disk." : ""});
}

std::string readBytes(const std::string& path)
{
    InputFile file(path);
    return file.readString(file.size());
}

DecodedText readTextFile(const std::string& path, std::uint64_t sizeLimit)
{
    InputFile file(path);
    if (file.size() > sizeLimit)
        throw Refusal(fmt::format("{} is {}, and Clyde reads such files up to {}", path,
                                  sizeInWords(file.size()), sizeInWords(sizeLimit)));
    auto text = decodeText(file.readString(file.size()));
    if (!text)
        throw Refusal(fmt::format("{} is a binary file, not text", path));
    return std::move(*text);
}

void writeFile(const std::string& path, std::string_view bytes)
{
    OutputFile file(path);
    file.write(bytes);
    file.sync();
    file.commit();
}

void writeFileUnsynced(const std::string& path, std::string_view bytes)
{
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

void makeFolder(const std::string& path)
{
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error)
        throw Refusal(fmt::format("Cannot create the folder {}: {}", path, error.message()));
}

TemporaryFolder::TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "clyde-XXXXXX")
{
    if (mkdtemp(path_.data()) == nullptr)
        throw Refusal(fmt::format("Cannot make {}: {}", path_, std::strerror(errno)));
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

Descriptor lockFile(const std::string& path, Lock lock)
{
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file || flock(file.get(), lock == Lock::Shared ? LOCK_SH : LOCK_EX) != 0)
        throw Refusal(fmt::format("Cannot lock {}: {}", path, std::strerror(errno)));
    return file;
}

bool isLocked(const std::string& path)
{
    const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
    return file && flock(file.get(), LOCK_EX | LOCK_NB) != 0;
}

std::string fileStamp(const std::string& path)
{
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return {};
    return fmt::format("{}:{}:{}:{}.{}", status.st_dev, status.st_ino, status.st_size,
                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

} // namespace clyde::os
