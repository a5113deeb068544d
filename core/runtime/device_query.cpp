#include "runtime/device_query.h"

#include "model/array.h"
#include "model/text.h"
#include "runtime/error_names.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde::runtime {
namespace {

enum class Form { Text, Words, Count, Bytes, Sizes, Flag, DeviceType, FloatConfig };

struct PropertyRow {
    std::string_view name;
    cl_device_info code;
    std::string_view title;
    Form form;
};

#define CLYDE_PROPERTY(code, title, form)                                                          \
    PropertyRow                                                                                    \
    {                                                                                              \
        #code, code, title, Form::form                                                             \
    }

constexpr std::array propertyRows{
    CLYDE_PROPERTY(CL_DEVICE_NAME, "Name", Text),
    CLYDE_PROPERTY(CL_DEVICE_VENDOR, "Vendor", Text),
    CLYDE_PROPERTY(CL_DEVICE_TYPE, "Type", DeviceType),
    CLYDE_PROPERTY(CL_DEVICE_VERSION, "Version", Text),
    CLYDE_PROPERTY(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C", Text),
    CLYDE_PROPERTY(CL_DRIVER_VERSION, "Driver", Text),
    CLYDE_PROPERTY(CL_DEVICE_PROFILE, "Profile", Text),
    CLYDE_PROPERTY(CL_DEVICE_COMPILER_AVAILABLE, "Compiler", Flag),
    CLYDE_PROPERTY(CL_DEVICE_MAX_COMPUTE_UNITS, "Compute units", Count),
    CLYDE_PROPERTY(CL_DEVICE_MAX_CLOCK_FREQUENCY, "Clock (MHz)", Count),
    CLYDE_PROPERTY(CL_DEVICE_MAX_WORK_GROUP_SIZE, "Work-group size", Count),
    CLYDE_PROPERTY(CL_DEVICE_MAX_WORK_ITEM_SIZES, "Work-item sizes", Sizes),
    CLYDE_PROPERTY(CL_DEVICE_GLOBAL_MEM_SIZE, "Global memory", Bytes),
    CLYDE_PROPERTY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, "Largest buffer", Bytes),
    CLYDE_PROPERTY(CL_DEVICE_LOCAL_MEM_SIZE, "Local memory", Bytes),
    CLYDE_PROPERTY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "Constant memory", Bytes),
    CLYDE_PROPERTY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, "Cache", Bytes),
    CLYDE_PROPERTY(CL_DEVICE_ADDRESS_BITS, "Address bits", Count),
    CLYDE_PROPERTY(CL_DEVICE_ENDIAN_LITTLE, "Little-endian", Flag),
    CLYDE_PROPERTY(CL_DEVICE_IMAGE_SUPPORT, "Images", Flag),
    CLYDE_PROPERTY(CL_DEVICE_IMAGE2D_MAX_WIDTH, "Image width", Count),
    CLYDE_PROPERTY(CL_DEVICE_IMAGE2D_MAX_HEIGHT, "Image height", Count),
    CLYDE_PROPERTY(CL_DEVICE_SINGLE_FP_CONFIG, "Single precision", FloatConfig),
    CLYDE_PROPERTY(CL_DEVICE_DOUBLE_FP_CONFIG, "Double precision", FloatConfig),
    CLYDE_PROPERTY(CL_DEVICE_EXTENSIONS, "Extensions", Words),
};

using BitNames = std::initializer_list<std::pair<cl_bitfield, const char*>>;

std::vector<std::string> namesOfBits(std::uint64_t bits, BitNames names)
{
    std::vector<std::string> set;
    for (const auto& [bit, name] : names)
        if ((bits & bit) != 0)
            set.emplace_back(name);
    return set;
}

std::vector<std::string> wordsOf(Form form, const std::string& text, std::uint64_t bits)
{
    if (form == Form::Words)
        return splitWords(text);
    if (form == Form::DeviceType)
        return namesOfBits(bits, {{CL_DEVICE_TYPE_GPU, "gpu"},
                                  {CL_DEVICE_TYPE_CPU, "cpu"},
                                  {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
                                  {CL_DEVICE_TYPE_CUSTOM, "custom"}});
    return namesOfBits(bits, {{CL_FP_DENORM, "denormals"},
                              {CL_FP_INF_NAN, "infinity and NaN"},
                              {CL_FP_ROUND_TO_NEAREST, "round to nearest"},
                              {CL_FP_ROUND_TO_ZERO, "round to zero"},
                              {CL_FP_ROUND_TO_INF, "round to infinity"},
                              {CL_FP_FMA, "fused multiply-add"},
                              {CL_FP_SOFT_FLOAT, "in software"},
                              {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "exact divide and sqrt"}});
}

Property queryProperty(const cl::Device& device, const PropertyRow& row)
{
    Property property{std::string(row.name), std::string(row.title), {}, "unavailable"};
    std::size_t size = 0;
    if (clGetDeviceInfo(device(), row.code, 0, nullptr, &size) != CL_SUCCESS)
        return property;
    // Whole words, zeroed: a number of any width reads as one, and text has its terminator.
    std::vector<std::uint64_t> words(size / 8 + 1);
    if (clGetDeviceInfo(device(), row.code, size, words.data(), nullptr) != CL_SUCCESS)
        return property;
    const std::string text(trim(reinterpret_cast<const char*>(words.data())));

    if (row.form == Form::Text) {
        property.value = property.text = text;
    } else if (row.form == Form::Flag) {
        property.value = words[0] != 0;
        property.text = words[0] != 0 ? "yes" : "no";
    } else if (row.form == Form::Count || row.form == Form::Bytes) {
        property.value = words[0];
        property.text = row.form == Form::Bytes ? sizeInWords(words[0]) : std::to_string(words[0]);
    } else if (row.form == Form::Sizes) {
        words.pop_back();
        property.value = words;
        property.text = shapeText(words);
    } else {
        const auto names = wordsOf(row.form, text, words[0]);
        property.value = names;
        property.text = names.empty() ? "none" : join(names, ", ");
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

Device describe(const cl::Device& handle, const std::string& platform)
{
    Device device{.platform = platform, .isSimulator = platform == "Oclgrind"};
    for (const PropertyRow& row : propertyRows)
        device.properties.push_back(queryProperty(handle, row));

    using Words = std::vector<std::string>;
    const auto size = [&](std::string_view name) {
        return propertyValue<std::uint64_t>(device, name);
    };
    device.name = propertyValue<std::string>(device, "CL_DEVICE_NAME", "Unnamed device");
    const auto types = propertyValue<Words>(device, "CL_DEVICE_TYPE");
    device.type = types.empty() || device.isSimulator ? "custom" : types[0];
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
                Device device = describe(handle, name);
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
    return list;
}

cl::Device findDevice(unsigned platform, unsigned device)
{
    const std::vector<cl::Platform> platforms = allPlatforms();
    if (platform >= platforms.size() || device >= devicesOf(platforms[platform]).size())
        throw Refusal("The device has gone since it was listed. Start Clyde again");
    return devicesOf(platforms[platform])[device];
}

} // namespace clyde::runtime
