#include "runtime/device_query.h"

#include "model/array.h"
#include "model/text.h"
#include "os/drivers.h"
#include "runtime/driver_table.h"
#include "runtime/error_names.h"
#include "runtime/property_table.h"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <span>

namespace clyde::runtime {
namespace {

std::string versionText(std::uint64_t version)
{
    return fmt::format("{}.{}.{}", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version),
                       CL_VERSION_PATCH(version));
}

void setList(Property& property, std::vector<std::string> items)
{
    property.text = items.empty() ? "none" : std::to_string(items.size());
    property.value = items;
    property.items = std::move(items);
}

void setConstants(Property& property, const PropertyRow& row,
                  const std::vector<std::uint64_t>& words)
{
    Constants present = row.meanings;
    std::uint64_t unknown = row.form == Form::Bits ? words[0] : 0;
    std::erase_if(present, [&](const Constant& constant) {
        unknown &= ~constant.code;
        if (row.form == Form::Bits)
            return (words[0] & constant.code) == 0;
        return row.form == Form::Choice ? words[0] != constant.code
                                        : std::ranges::find(words, constant.code) == words.end();
    });
    std::vector<std::string> names = mapped(present, &Constant::name);
    std::vector<std::string> titles = mapped(present, &Constant::title);
    if (unknown != 0 || (row.form == Form::Choice && present.empty()))
        titles.push_back(
            names.emplace_back(fmt::format("{:#x}", unknown != 0 ? unknown : words[0])));
    property.text = titles.empty() ? "none" : join(titles, ", ");
    if (row.form == Form::Choice)
        property.value = names[0];
    else
        property.value = names;
}

void setNumber(Property& property, Form form, std::uint64_t number)
{
    property.value = number;
    property.text = groupedDigits(number);
    if (form == Form::Hex)
        property.text = fmt::format("{:#x}", number);
    else if (form == Form::Version)
        property.text = versionText(number);
    else if (form != Form::Count && number < 1024)
        property.text = sizeInWords(number);
    else if (form != Form::Count)
        property.text =
            fmt::format("{} ({} bytes{})", sizeInWords(number), property.text,
                        form == Form::Memory ? "; " + groupedDigits(number / 4) + " floats" : "");
}

Property queryProperty(const cl::Device& device, const cl::Platform& platform,
                       std::string_view group, const PropertyRow& row)
{
    Property property{std::string(row.query.name),
                      std::string(group),
                      std::string(row.query.title),
                      {},
                      "unavailable",
                      {},
                      row.isSummary};
    const auto ask = [&](std::size_t size, void* value, std::size_t* needed) {
        const auto code = static_cast<cl_uint>(row.query.code);
        return property.name.starts_with("CL_PLATFORM")
                   ? clGetPlatformInfo(platform(), code, size, value, needed)
                   : clGetDeviceInfo(device(), code, size, value, needed);
    };
    std::size_t size = 0;
    if (ask(0, nullptr, &size) != CL_SUCCESS || size > (1U << 24U))
        return property;
    // Whole words, zeroed: a number of any width reads as one, and text has its terminator.
    std::vector<std::uint64_t> words(size / 8 + 1);
    if (size > 0 && ask(size, words.data(), nullptr) != CL_SUCCESS)
        return property;

    const std::string text(trim(reinterpret_cast<const char*>(words.data())));
    if (row.form == Form::Text) {
        property.value = text;
        property.text = text.empty() ? "none" : text;
    } else if (row.form == Form::Words) {
        setList(property, splitWords(replaceAll(text, ";", " ")));
    } else if (row.form == Form::Versioned) {
        const std::span entries(reinterpret_cast<const cl_name_version*>(words.data()),
                                size / sizeof(cl_name_version));
        setList(property, mapped(entries, [](const cl_name_version& entry) {
                    return fmt::format(
                        "{} {}",
                        std::string_view(entry.name, strnlen(entry.name, sizeof entry.name)),
                        versionText(entry.version));
                }));
    } else if (row.form == Form::Flag) {
        property.value = words[0] != 0;
        property.text = words[0] != 0 ? "yes" : "no";
    } else if (row.form == Form::Sizes) {
        words.pop_back();
        property.value = words;
        property.text = shapeText(words);
    } else if (!row.meanings.empty()) {
        setConstants(property, row, words);
    } else {
        setNumber(property, row.form, words[0]);
    }
    return property;
}

template <typename Value>
Value propertyValue(const Device& device, std::string_view name, Value fallback = {})
{
    const auto found = std::ranges::find(device.properties, name, &Property::name);
    const Value* value = std::get_if<Value>(&found->value);
    return value != nullptr ? *value : std::move(fallback);
}

Device describe(const cl::Device& handle, const cl::Platform& owner, const std::string& platform)
{
    Device device{.platform = platform, .driver = driverTraitsOf(handle)};
    for (const PropertyGroup& group : propertyGroups())
        for (const PropertyRow& row : group.rows)
            device.properties.push_back(queryProperty(handle, owner, group.title, row));

    using Words = std::vector<std::string>;
    const auto size = [&](std::string_view name) {
        return propertyValue<std::uint64_t>(device, name);
    };
    device.name = propertyValue<std::string>(device, "CL_DEVICE_NAME", "Unnamed device");
    const auto types = propertyValue<Words>(device, "CL_DEVICE_TYPE");
    const bool hasKind =
        !types.empty() && types[0].starts_with("CL_") && !types[0].ends_with("DEFAULT");
    device.type = hasKind && !device.driver.isSimulator
                      ? lowercase(types[0].substr(types[0].rfind('_') + 1))
                      : "custom";
    device.globalMemory = size("CL_DEVICE_GLOBAL_MEM_SIZE");
    device.largestAllocation = size("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    device.localMemory = size("CL_DEVICE_LOCAL_MEM_SIZE");
    device.constantMemory = size("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE");
    device.maxGroupSize = std::max<std::uint64_t>(size("CL_DEVICE_MAX_WORK_GROUP_SIZE"), 1);
    auto itemSizes = propertyValue<Shape>(device, "CL_DEVICE_MAX_WORK_ITEM_SIZES");
    itemSizes.resize(3);
    for (std::size_t axis = 0; axis < 3; ++axis)
        device.maxItemSizes.at(axis) = std::max<std::uint64_t>(itemSizes[axis], 1);
    device.addressBits = size("CL_DEVICE_ADDRESS_BITS") == 32 ? 32 : 64;
    device.hasImages = propertyValue<bool>(device, "CL_DEVICE_IMAGE_SUPPORT");
    device.extensions = propertyValue<Words>(device, "CL_DEVICE_EXTENSIONS");
    device.parameterBytes =
        propertyValue<std::uint64_t>(device, "CL_DEVICE_MAX_PARAMETER_SIZE", UINT64_MAX);
    device.version = openClVersionIn(propertyValue<std::string>(device, "CL_DEVICE_VERSION"));
    device.hasUnevenGroups =
        device.version / 100 == 2 ||
        propertyValue<bool>(device, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT");
    return device;
}

std::vector<cl::Platform> allPlatforms()
{
    cl_uint count = 0;
    std::vector<cl::Platform> platforms;
    if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0)
        cl::Platform::get(&platforms);
    return platforms;
}

std::vector<cl::Device> devicesOf(const cl::Platform& platform)
{
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    return devices;
}

} // namespace

DriverTraits driverTraitsOf(const cl::Device& device)
{
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    return driverTraitsOf(platform.getInfo<CL_PLATFORM_NAME>(),
                          (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0,
                          device.getInfo<CL_DEVICE_EXTENSIONS>());
}

DeviceList listDevices()
{
    DeviceList list;
    const std::vector<cl::Platform> platforms = allPlatforms();
    for (unsigned p = 0; p < platforms.size(); ++p) {
        std::string name = "without a name";
        std::string problem = "it has no devices";
        const std::size_t before = list.devices.size();
        try {
            name = platforms[p].getInfo<CL_PLATFORM_NAME>();
            for (const cl::Device& handle : devicesOf(platforms[p])) {
                Device device = describe(handle, platforms[p], name);
                device.platformIndex = device.loadedPlatformIndex = p;
                device.index = static_cast<unsigned>(list.devices.size() - before);
                list.devices.push_back(std::move(device));
            }
        } catch (const cl::Error& error) {
            problem = describeError(error.err());
        }
        if (list.devices.size() == before)
            list.problems.push_back(
                {.message = fmt::format("Platform {} ({}) cannot be used: {}", p, name, problem),
                 .severity = Severity::Warning});
    }
    for (const std::string& file : os::installedDriverFiles())
        if (const std::string reason = os::whyDriverDoesNotLoad(file); !reason.empty())
            list.unloaded[file] = reason;
    return list;
}

cl::Device findDevice(unsigned platform, unsigned device)
{
    const std::vector<cl::Platform> platforms = allPlatforms();
    if (platform >= platforms.size() || device >= devicesOf(platforms[platform]).size())
        throw Refusal("The device has gone since it was listed. Start Clyde again");
    return devicesOf(platforms[platform])[device];
}

std::vector<Property> imageFormatsOf(const cl::Context& context)
{
    struct Use {
        const char* name;
        const char* title;
        cl_mem_object_type shape;
        cl_mem_flags access;
    };
    constexpr std::array<Use, 6> uses{{
        {"IMAGE_FORMATS_1D", "1D image formats to read", CL_MEM_OBJECT_IMAGE1D, CL_MEM_READ_ONLY},
        {"IMAGE_FORMATS_1D_WRITE", "1D image formats to write", CL_MEM_OBJECT_IMAGE1D,
         CL_MEM_WRITE_ONLY},
        {"IMAGE_FORMATS", "2D image formats to read", CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY},
        {"IMAGE_FORMATS_WRITE", "2D image formats to write", CL_MEM_OBJECT_IMAGE2D,
         CL_MEM_WRITE_ONLY},
        {"IMAGE_FORMATS_3D", "3D image formats to read", CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY},
        {"IMAGE_FORMATS_3D_WRITE", "3D image formats to write", CL_MEM_OBJECT_IMAGE3D,
         CL_MEM_WRITE_ONLY},
    }};
    const auto titleOf = [](std::uint64_t code) {
        const auto known = std::ranges::find(imageConstants(), code, &Constant::code);
        return known != imageConstants().end() ? std::string(known->title)
                                               : fmt::format("{:#x}", code);
    };
    std::vector<Property> properties;
    for (const Use& use : uses) {
        Property& property =
            properties.emplace_back(Property{use.name, "Lists", use.title, {}, "unavailable"});
        std::vector<cl::ImageFormat> formats;
        try {
            context.getSupportedImageFormats(use.access, use.shape, &formats);
        } catch (const cl::Error&) {
            continue;
        }
        setList(property, mapped(formats, [&](const cl::ImageFormat& format) {
                    return titleOf(format.image_channel_order) + " " +
                           titleOf(format.image_channel_data_type);
                }));
    }
    return properties;
}

} // namespace clyde::runtime
