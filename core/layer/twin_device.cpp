#include "twin_device.h"

#include "memory_copy.h"
#include "model/text.h"
#include "runtime/driver_table.h"
#include "runtime/error_names.h"
#include "runtime/macro_probe.h"

#include <cstring>
#include <fmt/core.h>
#include <thread>

namespace clyde::layer {
namespace {

/// Drivers use memory in place only if it lies on whole pages.
constexpr std::size_t pageSize = 4096;

std::pair<Memory, void*> allocateInHost(cl_context context, std::size_t size)
{
    size = (size + pageSize - 1) / pageSize * pageSize;
    // Unlike aligned_alloc and memset, this leaves the pages that are never written untouched.
    std::unique_ptr<void, void (*)(void*)> block(std::calloc(size + pageSize, 1), std::free);
    void* start = block.get();
    std::size_t room = size + pageSize;
    if (!block || std::align(pageSize, size, start, room) == nullptr)
        throw std::bad_alloc();
    cl_int status = CL_SUCCESS;
    Memory memory = own(driver.clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, start, &status));
    require(status, "the checks' memory");
    driver.clSetMemObjectDestructorCallback(
        memory.get(), [](cl_mem, void* owned) { std::free(owned); }, block.release());
    return {std::move(memory), start};
}

template <typename Handle, typename List>
unsigned indexAmong(Handle handle, List&& list)
{
    std::array<Handle, 64> all{};
    list(static_cast<cl_uint>(all.size()), all.data());
    return static_cast<unsigned>((std::ranges::find(all, handle) - all.begin()) % all.size());
}

} // namespace

Device describeDevice(cl_device_id handle)
{
    const auto ask = [&]<typename Value>(Value /*type*/, cl_uint name) {
        return infoOf<Value>(driver.clGetDeviceInfo, handle, name);
    };
    auto* platform = ask(cl_platform_id(), CL_DEVICE_PLATFORM);
    const bool isCpu = (ask(cl_device_type(), CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    Device device{
        .platformIndex = indexAmong(
            platform,
            [](cl_uint room, cl_platform_id* all) { driver.clGetPlatformIDs(room, all, nullptr); }),
        .index = indexAmong(handle,
                            [&](cl_uint room, cl_device_id* all) {
                                driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, all,
                                                      nullptr);
                            }),
        .name = std::string(trim(textInfoOf(driver.clGetDeviceInfo, handle, CL_DEVICE_NAME))),
        .platform =
            std::string(trim(textInfoOf(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME))),
        .globalMemory = ask(cl_ulong(), CL_DEVICE_GLOBAL_MEM_SIZE),
        .largestAllocation = ask(cl_ulong(), CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .localMemory = ask(cl_ulong(), CL_DEVICE_LOCAL_MEM_SIZE),
        .maxGroupSize = ask(size_t(), CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .maxItemSizes = ask(Size3(), CL_DEVICE_MAX_WORK_ITEM_SIZES),
        .addressBits = ask(cl_uint(), CL_DEVICE_ADDRESS_BITS),
        .parameterBytes = ask(size_t(), CL_DEVICE_MAX_PARAMETER_SIZE),
        .version = openClVersionIn(textInfoOf(driver.clGetDeviceInfo, handle, CL_DEVICE_VERSION))};
    device.driver = runtime::driverTraitsOf(
        device.platform, isCpu, textInfoOf(driver.clGetDeviceInfo, handle, CL_DEVICE_EXTENSIONS));
    device.hasUnevenGroups = device.version / 100 == 2 ||
                             ask(cl_bool(), CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != CL_FALSE;
    return device;
}

void require(cl_int status, std::string_view what)
{
    if (status != CL_SUCCESS)
        throw Refusal(
            fmt::format("the driver refuses {} ({})", what, runtime::describeError(status)));
}

DeviceWords::DeviceWords(std::shared_ptr<TwinDevice> device, std::size_t count)
    : device_(std::move(device)), size_(count)
{
    if (!device_->description.driver.writesHostMemory) {
        memory_ = device_->allocate(count * 8, std::vector<std::uint64_t>(count).data());
        return;
    }
    auto [memory, start] = allocateInHost(device_->context, count * 8);
    memory_ = std::move(memory);
    inHost_ = static_cast<std::uint64_t*>(start);
}

std::optional<std::vector<std::uint64_t>>
DeviceWords::read(std::size_t count, std::chrono::milliseconds patience) const
{
    if (inHost_ != nullptr)
        return std::vector(inHost_, inHost_ + count);
    auto words = std::make_unique<std::vector<std::uint64_t>>(count);
    cl_event handle = nullptr;
    require(driver.clEnqueueReadBuffer(device_->queue(), memory(), CL_FALSE, 0, count * 8,
                                       words->data(), 0, nullptr, &handle),
            "to read the checks' log");
    const Event event = own(handle);
    driver.clFlush(device_->queue());
    for (const auto deadline = std::chrono::steady_clock::now() + patience; !hasEnded(event);
         std::this_thread::yield()) {
        if (std::chrono::steady_clock::now() < deadline)
            continue;
        // The driver will still write into them.
        driver.clSetEventCallback(
            handle, CL_COMPLETE,
            [](cl_event, cl_int, void* late) {
                delete static_cast<std::vector<std::uint64_t>*>(late);
            },
            words.release());
        return std::nullopt;
    }
    require(driver.clWaitForEvents(1, &handle), "to read the checks' log");
    return std::move(*words);
}

void DeviceWords::clear(std::size_t count) const
{
    const std::vector<std::uint64_t> zeros(count);
    if (inHost_ != nullptr)
        std::ranges::copy(zeros, inHost_);
    else
        require(driver.clEnqueueWriteBuffer(device_->queue(), memory(), CL_TRUE, 0, count * 8,
                                            zeros.data(), 0, nullptr, nullptr),
                "to clear the checks' log");
}

std::shared_ptr<TwinDevice> TwinDevice::of(cl_context context, cl_device_id handle)
{
    static std::mutex mutex;
    static auto* const all =
        new std::map<std::pair<cl_context, cl_device_id>, std::weak_ptr<TwinDevice>>;
    const std::lock_guard lock(mutex);
    std::erase_if(*all, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<TwinDevice>& kept = (*all)[{context, handle}];
    std::shared_ptr<TwinDevice> device = kept.lock();
    if (!device)
        kept = device = std::make_shared<TwinDevice>(context, handle);
    return device;
}

TwinDevice::TwinDevice(cl_context context, cl_device_id handle)
    : context(context), handle(handle), description(describeDevice(handle)),
      driverVersion(textInfoOf(driver.clGetDeviceInfo, handle, CL_DRIVER_VERSION))
{
    driver.clRetainContext(context);
}

TwinDevice::~TwinDevice()
{
    if (bellInHost_ != nullptr && description.driver.pinsHostBuffers)
        driver.clEnqueueUnmapMemObject(queue_, bell_.get(), bellInHost_, 0, nullptr, nullptr);
    if (queue_ != nullptr)
        driver.clReleaseCommandQueue(queue_);
    driver.clReleaseContext(context);
}

Program TwinDevice::build(const std::string& source, const std::string& options) const
{
    const char* text = source.c_str();
    Program program = own(driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr));
    // Some drivers print their warnings, which the program's own build did not have.
    const cl_int status = driver.clBuildProgram(program.get(), 1, &handle,
                                                (options + " -w").c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS)
        return program;
    const std::string log = textInfoOf(
        [this](cl_program built, auto... rest) {
            return driver.clGetProgramBuildInfo(built, handle, rest...);
        },
        program.get(), CL_PROGRAM_BUILD_LOG);
    throw Refusal(fmt::format(
        "its source does not build with the checks added, which is a fault in Clyde ({})",
        trim(log).empty() ? runtime::describeError(status) : excerpt(log, 300)));
}

Program TwinDevice::load(const std::string& binary, const std::string& options) const
{
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    Program program =
        own(driver.clCreateProgramWithBinary(context, 1, &handle, &size, &bytes, nullptr, nullptr));
    return program && driver.clBuildProgram(program.get(), 1, &handle, options.c_str(), nullptr,
                                            nullptr) == CL_SUCCESS
               ? program
               : nullptr;
}

std::string TwinDevice::binaryOf(cl_program program) const
{
    // It has an entry for each device of the context, and only ours is built.
    std::vector<std::size_t> sizes(
        infoOf<cl_uint>(driver.clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES), 0);
    driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t),
                            sizes.data(), nullptr);
    std::vector<std::string> binaries;
    std::vector<char*> starts;
    binaries.reserve(sizes.size());
    starts.reserve(sizes.size());
    for (const std::size_t size : sizes)
        starts.push_back(binaries.emplace_back(size, '\0').data());
    return driver.clGetProgramInfo(program, CL_PROGRAM_BINARIES, starts.size() * sizeof(char*),
                                   starts.data(), nullptr) == CL_SUCCESS
               ? join(binaries, "")
               : "";
}

DeviceMacros TwinDevice::probe(const std::vector<std::string>& names, const std::string& options)
{
    runtime::MacroProbe question(names);
    const Program program = build(question.source, options);
    const Kernel kernel =
        own(driver.clCreateKernel(program.get(), runtime::MacroProbe::kernel, nullptr));
    const auto room = static_cast<cl_uint>(question.answers.size());
    const Memory answers = allocate(room, question.answers.data());
    cl_mem memory = answers.get();
    const std::size_t one = 1;
    driver.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &memory);
    driver.clSetKernelArg(kernel.get(), 1, sizeof room, &room);
    require(driver.clEnqueueNDRangeKernel(queue(), kernel.get(), 1, nullptr, &one, nullptr, 0,
                                          nullptr, nullptr),
            "the kernel that asks for its macros");
    require(driver.clEnqueueReadBuffer(queue(), memory, CL_TRUE, 0, room, question.answers.data(),
                                       0, nullptr, nullptr),
            "the kernel that asks for its macros");
    return question.macros();
}

Memory TwinDevice::allocate(std::size_t size, const void* contents) const
{
    cl_int status = CL_SUCCESS;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it is only copied
    void* source = const_cast<void*>(contents);
    Memory memory = own(driver.clCreateBuffer(
        context, contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0, size, source, &status));
    require(status, "the checks' memory");
    return memory;
}

cl_command_queue TwinDevice::queue()
{
    std::call_once(hasQueue_,
                   [this] { queue_ = driver.clCreateCommandQueue(context, handle, 0, nullptr); });
    return queue_;
}

void TwinDevice::makeBell()
{
    void* start = nullptr;
    if (description.driver.writesHostMemory) {
        std::tie(bell_, start) = allocateInHost(context, sizeof(cl_uint));
    } else if (description.driver.pinsHostBuffers) {
        using Create = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
        constexpr cl_bitfield staysInHost = 1;
        if (const auto create =
                reinterpret_cast<Create>(driver.clGetExtensionFunctionAddressForPlatform(
                    infoOf<cl_platform_id>(driver.clGetDeviceInfo, handle, CL_DEVICE_PLATFORM),
                    "clCreateBufferNV")))
            bell_ =
                own(create(context, CL_MEM_READ_WRITE, staysInHost, pageSize, nullptr, nullptr));
        if (bell_)
            start =
                driver.clEnqueueMapBuffer(queue(), bell_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                          0, pageSize, 0, nullptr, nullptr, nullptr);
    }
    if (!bell_)
        bell_ = allocate(sizeof(cl_uint));
    bellInHost_ = static_cast<std::uint32_t*>(start);
}

cl_mem TwinDevice::bell()
{
    std::call_once(hasBell_, [this] { makeBell(); });
    return bell_.get();
}

bool TwinDevice::hasRung()
{
    std::uint32_t* bell = bellInHost_;
    return bell == nullptr ||
           (std::atomic_ref(*bell).load() != 0 && std::atomic_ref(*bell).exchange(0) != 0);
}

} // namespace clyde::layer
