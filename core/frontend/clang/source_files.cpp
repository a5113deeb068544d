#include "frontend/clang/source_files.h"

#include "embedded/clydeHeader.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"

#include <filesystem>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace clyde::frontend {
namespace {

namespace vfs = llvm::vfs;
using llvm::sys::fs::file_type;

class TextFile final : public vfs::File {
public:
    TextFile(vfs::Status status, const std::string& text) : status_(std::move(status)), text_(text)
    {
    }

    llvm::ErrorOr<vfs::Status> status() override { return status_; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                                 int64_t /*size*/,
                                                                 bool /*terminated*/,
                                                                 bool /*isVolatile*/) override
    {
        return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
    }
    std::error_code close() override { return {}; }

private:
    vfs::Status status_;
    const std::string& text_;
};

class SourceFileSystem final : public vfs::ProxyFileSystem {
public:
    explicit SourceFileSystem(std::shared_ptr<SourceTexts> texts)
        : ProxyFileSystem(vfs::getRealFileSystem()), texts_(std::move(texts))
    {
    }

    const SourceTexts& texts() const { return *texts_; }

    llvm::ErrorOr<vfs::Status> status(const llvm::Twine& twine) override
    {
        const std::string path = twine.str();
        if (path == builtInFolder)
            return statusOf(path, idOf(path), 0, file_type::directory_file);
        auto real = ProxyFileSystem::status(path);
        if (real && real->isDirectory())
            return real;
        const std::string* text = textOf(path, static_cast<bool>(real));
        if (text == nullptr)
            return real ? std::make_error_code(std::errc::invalid_argument) : real.getError();
        return statusOf(path, real ? real->getUniqueID() : idOf(path), text->size(),
                        file_type::regular_file);
    }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override
    {
        const auto found = status(path);
        if (!found)
            return found.getError();
        if (found->isDirectory())
            return std::make_error_code(std::errc::is_a_directory);
        return std::make_unique<TextFile>(*found, texts_->read.at(tidyPath(path.str())));
    }

private:
    static llvm::sys::fs::UniqueID idOf(const std::string& path)
    {
        return {UINT64_MAX, std::hash<std::string>()(tidyPath(path))};
    }

    static vfs::Status statusOf(const std::string& path, llvm::sys::fs::UniqueID id,
                                std::uint64_t size, file_type type)
    {
        return {path, id, {}, 0, 0, size, type, llvm::sys::fs::all_read};
    }

    const std::string* textOf(const std::string& path, bool exists)
    {
        const std::string name = tidyPath(path);
        if (const auto known = texts_->read.find(name); known != texts_->read.end())
            return &known->second;

        std::error_code error;
        const auto unsaved = texts_->unsaved.find(
            std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error));
        std::string text;
        try {
            if (unsaved != texts_->unsaved.end())
                text = unsaved->second;
            else if (path == std::string(builtInFolder) + "/clyde.h")
                text = embedded::clydeHeader;
            else if (exists)
                text = os::readTextFile(path).utf8;
            else
                return nullptr;
        } catch (const Refusal& refusal) {
            texts_->refusal = refusal.what();
            return nullptr;
        }
        return &(texts_->read[name] = replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n"));
    }

    std::shared_ptr<SourceTexts> texts_;
};

} // namespace

std::string tidyPath(std::string_view path)
{
    const std::filesystem::path tidy = std::filesystem::path(path).lexically_normal();
    // Through a symbolic link, "a/.." is not where it seems.
    std::error_code error;
    const bool movesElsewhere = contains(path, "/../") && std::filesystem::exists(path, error) &&
                                !std::filesystem::equivalent(path, tidy, error);
    return movesElsewhere ? std::string(path) : tidy.string();
}

std::unique_ptr<llvm::vfs::FileSystem> makeSourceFileSystem(std::shared_ptr<SourceTexts> texts)
{
    return std::make_unique<SourceFileSystem>(std::move(texts));
}

const SourceTexts& textsOf(const llvm::vfs::FileSystem& files)
{
    return static_cast<const SourceFileSystem&>(files).texts();
}

} // namespace clyde::frontend
