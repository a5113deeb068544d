#include "os/drivers.h"

#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"
#include "os/system.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>

namespace clyde::os {

namespace {

std::string libraryOf(const std::string& file)
{
    std::string library = file.ends_with(".icd") ? readBytes(file) : file;
    if (library.ends_with('\n'))
        library.pop_back();
    return library;
}

} // namespace

Environment environmentForDriver(const std::string& file)
{
    Environment environment{{"OCL_ICD_VENDORS", file}, {"OCL_ICD_FILENAMES", ""}};
    try {
        environment["OCL_ICD_FILENAMES"] = excerpt(libraryOf(file), 4096);
    } catch (const Refusal&) {
        // The worker says why it cannot be read.
    }
    return environment;
}

std::vector<std::string> installedDriverFiles()
{
    std::string vendors = environmentVariable("OCL_ICD_VENDORS");
    if (vendors.empty())
        vendors = environmentVariable("OPENCL_VENDOR_PATH");
    if (vendors.empty())
        vendors = "/etc/OpenCL/vendors";
    std::error_code error;
    if (std::filesystem::is_regular_file(vendors, error) ||
        vendors == environmentVariable("OCL_ICD_FILENAMES"))
        return {vendors};
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(vendors, error))
        if (entry.path().extension() == ".icd")
            files.push_back(entry.path());
    std::ranges::sort(files);
    // Khronos's loader has these too; one that is named twice is still loaded once.
    for (const std::string& library : split(environmentVariable("OCL_ICD_FILENAMES"), ':'))
        if (!library.empty())
            files.push_back(library);
    return files;
}

std::string whyDriverDoesNotLoad(const std::string& file)
{
    std::string library;
    try {
        library = libraryOf(file);
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    if (library.empty())
        return "the file names no library";
    if (trim(library) != library || library.starts_with("\xEF\xBB\xBF"))
        return "the file must hold only a library's name, with no space, byte-order mark or "
               "Windows line ending";
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr)
        return dlerror();
    return dlsym(handle, "clGetExtensionFunctionAddress") != nullptr
               ? ""
               : library + " is no OpenCL driver";
}

} // namespace clyde::os
