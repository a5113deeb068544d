#include "hosts/check/twin_cache.h"

#include "hosts/capture.h"
#include "model/packing.h"
#include "model/text.h"
#include "os/files.h"
#include "os/system.h"

#include <filesystem>

namespace clyde {
namespace {

/// A binary's source stays, since the program's own cache still has that binary.
void trimCache(const std::string& folder)
{
    namespace fs = std::filesystem;
    constexpr std::uint64_t mostBytes = std::uint64_t{1} << 30U;
    std::error_code error;
    std::uint64_t bytes = 0;
    std::vector<fs::path> old;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().filename().string().starts_with("source-"))
            continue;
        bytes += entry.is_regular_file(error) ? entry.file_size(error) : 0;
        if (fs::file_time_type::clock::now() - entry.last_write_time(error) >
            std::chrono::hours(24))
            old.push_back(entry.path());
    }
    for (const fs::path& path : bytes > mostBytes ? old : std::vector<fs::path>())
        fs::remove_all(path, error);
}

} // namespace

TwinCache::TwinCache()
    : folder_(programCacheFolder()), build_(os::fileStamp(os::helperFile("libclyde-capture.so")) +
                                            os::fileStamp(os::helperFile("clyde-frontend")) +
                                            os::fileStamp(os::programBeside("clyde")))
{
}

TwinCache::~TwinCache()
{
    try {
        if (hasGrown_)
            trimCache(folder_);
    } catch (const std::exception&) {
        return;
    }
}

std::string TwinCache::keyOf(const std::string& text) const
{
    return fingerprint(build_ + text);
}

template <typename Value>
std::optional<Value> TwinCache::load(const std::string& name) const
{
    try {
        return unpacked<Value>(os::readBytes(folder_ + "/" + name));
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

template <typename Value>
void TwinCache::store(const std::string& name, const Value& value)
{
    hasGrown_ = true;
    try {
        os::writeFileUnsynced(folder_ + "/" + name, packed(value));
    } catch (const Refusal&) {
        return;
    }
}

template std::optional<CheckedKernel> TwinCache::load(const std::string&) const;
template std::optional<CheckedTwin> TwinCache::load(const std::string&) const;
template std::optional<DeviceMacros> TwinCache::load(const std::string&) const;
template std::optional<std::vector<TwinCondition>> TwinCache::load(const std::string&) const;
template std::optional<std::set<unsigned>> TwinCache::load(const std::string&) const;
template void TwinCache::store(const std::string&, const std::set<unsigned>&);
template void TwinCache::store(const std::string&, const CheckedKernel&);
template void TwinCache::store(const std::string&, const CheckedTwin&);
template void TwinCache::store(const std::string&, const DeviceMacros&);
template void TwinCache::store(const std::string&, const std::vector<TwinCondition>&);

} // namespace clyde
