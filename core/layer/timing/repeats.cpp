#include "timing/repeats.h"

#include <bit>
#include <mutex>

namespace clyde::layer {
namespace {

struct Upload {
    std::uint64_t sample = 0;
    std::optional<std::uint64_t> whole;
    std::uint64_t repeats = 0;
    /// It has changed where the sample does not look.
    bool changesUnseen = false;
};

std::mutex repeatsMutex;

} // namespace

bool isRepeatedUpload(const void* target, std::uint64_t offset, std::string_view bytes)
{
    static auto* const uploads =
        new std::map<std::tuple<const void*, std::uint64_t, std::size_t>, Upload>;
    const std::uint64_t sample = hashOfBytes(bytes, true);
    const std::lock_guard lock(repeatsMutex);
    if (uploads->size() > 1U << 14U)
        uploads->clear();
    Upload& last = (*uploads)[{target, offset, bytes.size()}];
    if (last.sample != sample || last.changesUnseen) {
        last = {.sample = sample, .changesUnseen = last.changesUnseen};
        return false;
    }
    // To hash it all takes as long as to send it, so that is done ever more rarely.
    if (std::has_single_bit(++last.repeats)) {
        const std::uint64_t whole = hashOfBytes(bytes, false);
        last.changesUnseen = std::exchange(last.whole, whole).value_or(whole) != whole;
    }
    return !last.changesUnseen;
}

bool isRepeatedBuild(cl_program program, std::span<const cl_device_id> devices, const char* options)
{
    static auto* const builds = new std::set<std::pair<std::uint64_t, std::vector<cl_device_id>>>;
    const std::string source = textInfoOf(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    std::vector<cl_device_id> all(devices.begin(), devices.end());
    if (all.empty())
        all = devicesOf(infoOf<cl_context>(driver.clGetProgramInfo, program, CL_PROGRAM_CONTEXT));
    const std::lock_guard lock(repeatsMutex);
    return !source.empty() &&
           !builds
                ->emplace(hashOfBytes(source + '\0' + (options != nullptr ? options : ""), false),
                          all)
                .second;
}

} // namespace clyde::layer
