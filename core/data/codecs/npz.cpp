#include "data/codecs/codecs.h"
#include "data/codecs/picture.h"
#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <memory>
#include <minizip/unzip.h>

namespace clyde::codecs {
namespace {

void requireZip(bool hasWorked)
{
    if (!hasWorked)
        refuseDamaged(".npz", "it is no ZIP archive, or a damaged one");
}

std::vector<std::string> arraysIn(unzFile zip)
{
    std::vector<std::string> names;
    for (int status = unzGoToFirstFile(zip); status == UNZ_OK; status = unzGoToNextFile(zip)) {
        std::array<char, 1024> text{};
        requireZip(unzGetCurrentFileInfo64(zip, nullptr, text.data(), text.size() - 1, nullptr, 0,
                                           nullptr, 0) == UNZ_OK);
        if (const std::string_view name = text.data(); name.ends_with(".npy"))
            names.emplace_back(name.substr(0, name.size() - 4));
    }
    return names;
}

} // namespace

Array unzipArray(const std::string& path, const std::string& name, std::uint64_t sizeLimit)
{
    const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen64(path.c_str()), unzClose);
    requireZip(zip != nullptr);
    const std::vector<std::string> names = arraysIn(zip.get());
    if (names.empty())
        throw Refusal("it holds no array. Write it with numpy.savez");
    const std::string wanted = name.empty() && names.size() == 1 ? names[0] : name;
    if (std::ranges::count(names, wanted) == 0)
        throw Refusal(fmt::format("it holds {}. Name one after a colon, as in `:{}`",
                                  excerpt(listInWords(names, "and"), 300), names[0]));
    unz_file_info64 member{};
    requireZip(unzLocateFile(zip.get(), (wanted + ".npy").c_str(), 1) == UNZ_OK &&
               unzGetCurrentFileInfo64(zip.get(), &member, nullptr, 0, nullptr, 0, nullptr, 0) ==
                   UNZ_OK &&
               unzOpenCurrentFile(zip.get()) == UNZ_OK);
    // The numbers of the file may be eight times as wide as those of the buffer.
    if (member.uncompressed_size / 8 > sizeLimit)
        throw Refusal(fmt::format("`{}` unpacks to {}, which is too much for the device", wanted,
                                  sizeInWords(member.uncompressed_size)));
    Array bytes = blankPicture(Scalar::UChar, {member.uncompressed_size}, UINT64_MAX);
    for (std::uint64_t done = 0; done < bytes.count();) {
        const int read = unzReadCurrentFile(
            zip.get(), bytes.at(done), std::min<std::uint64_t>(bytes.count() - done, 1U << 24U));
        requireZip(read > 0);
        done += static_cast<unsigned>(read);
    }
    // Here the checksum is compared.
    requireZip(unzCloseCurrentFile(zip.get()) == UNZ_OK);
    return bytes;
}

} // namespace clyde::codecs
