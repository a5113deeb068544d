#include "known_objects.h"

#include "data/bundles/bundling.h"
#include "model/text.h"
#include "protocol/codec.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <unordered_map>
#include <unordered_set>

namespace clyde::layer {
namespace {

struct Source {
    std::string text;
    /// Why there is no text.
    std::string problem;
    std::shared_ptr<const KnownProgram> built;
    /// Made at the first launch.
    std::shared_ptr<KnownBuild> build;
};

/// An entry stays until its handle is used again, so a pointer to one is always good.
struct Objects {
    /// Guards the maps. Never held during a call to the driver, which may call back.
    std::mutex mutex;
    std::unordered_map<cl_program, Source> programs;
    std::unordered_map<std::string, std::shared_ptr<const KnownProgram>> byBinary;
    std::unordered_map<cl_kernel, KnownKernel> kernels;
    std::unordered_set<cl_mem> memories;
    std::unordered_map<cl_sampler, unsigned> samplers;
};

Objects& allObjects()
{
    static auto* const objects = new Objects;
    return *objects;
}

template <typename Use>
auto withObjects(Use&& use)
{
    const std::lock_guard lock(allObjects().mutex);
    return use(allObjects());
}

Source sourceOf(cl_program program)
{
    return withObjects([&](Objects& all) { return all.programs[program]; });
}

cl_program noteProgram(cl_program program, Source source)
{
    withObjects([&](Objects& all) { all.programs[program] = std::move(source); });
    return program;
}

std::shared_ptr<const KnownProgram> finished(protocol::RecordedProgram recorded)
{
    std::string id = hashOf(protocol::encode(recorded));
    return std::make_shared<KnownProgram>(KnownProgram{std::move(recorded), std::move(id)});
}

/// Reads the headers now: a program may delete them once it has built.
void noteBuild(cl_program program, const char* options, std::map<std::string, std::string> given)
{
    Source source = sourceOf(program);
    if (source.text.empty())
        return;
    IncludeSearch search{std::move(given), {}, options != nullptr ? options : ""};
    const std::vector<std::string> words = splitOptions(search.options);
    for (std::size_t i = 0; i < words.size(); ++i)
        if (words[i].starts_with("-I"))
            search.folders.push_back(words[i] == "-I" && i + 1 < words.size() ? words[i + 1]
                                                                              : words[i].substr(2));
    search.folders.emplace_back(".");
    protocol::RecordedProgram recorded;
    const std::string name = addToBundle(recorded.files, {"program.cl", "", source.text}, search);
    recorded.units.push_back({name, search.options});
    source.built = finished(std::move(recorded));
    source.build = nullptr;
    noteProgram(program, std::move(source));
}

/// The build is noted first, since its callback may launch a kernel before it returns.
template <typename Build>
cl_int notingBuild(cl_program program, const char* options,
                   std::map<std::string, std::string> given, Build&& build)
{
    Source before = sourceOf(program);
    noteBuild(program, options, std::move(given));
    const cl_int status = build();
    if (status != CL_SUCCESS)
        noteProgram(program, std::move(before));
    return status;
}

Source linked(std::span<const cl_program> inputs, const char* options)
{
    protocol::RecordedProgram whole{.linkOptions = options != nullptr ? options : ""};
    for (cl_program input : inputs) {
        const Source source = sourceOf(input);
        if (!source.built)
            return {.problem = source.problem};
        const protocol::RecordedProgram& part = source.built->recorded;
        IncludeSearch search;
        for (const BundledFile& file : part.files)
            search.given[file.name] = file.text;
        for (const protocol::RecordedUnit& unit : part.units) {
            search.options = unit.options;
            const std::string name = "unit" + std::to_string(whole.units.size() + 1) + ".cl";
            whole.units.push_back(
                {addToBundle(whole.files, {name, "", search.given[unit.name]}, search),
                 unit.options});
        }
        for (BundledFile& file : whole.files)
            if (const auto first = std::ranges::find(part.files, file.name, &BundledFile::name);
                first != part.files.end() && file.origin.empty())
                file.origin = first->origin;
    }
    return {.built = finished(std::move(whole))};
}

std::string hashOfBinary(const unsigned char* binary, std::size_t size)
{
    return binary == nullptr ? "" : hashOf({reinterpret_cast<const char*>(binary), size});
}

/// Libraries build once, and make later programs from that binary.
void noteBinaries(cl_program program, unsigned char* const* binaries, std::size_t count)
{
    const Source source = sourceOf(program);
    std::vector<std::size_t> sizes(count);
    driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(std::size_t),
                            sizes.data(), nullptr);
    for (std::size_t i = 0; i < count && source.built; ++i) {
        const std::string hash = sizes[i] == 0 ? "" : hashOfBinary(binaries[i], sizes[i]);
        withObjects([&](Objects& all) { all.byBinary[hash] = source.built; });
    }
}

void watchPrograms(cl_icd_dispatch& table)
{
    table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** strings,
                                         const size_t* lengths, cl_int* status) {
        cl_program program =
            driver.clCreateProgramWithSource(context, count, strings, lengths, status);
        Source source;
        for (cl_uint i = 0; i < count && program != nullptr; ++i) {
            const std::string_view text = lengths != nullptr && lengths[i] > 0
                                              ? std::string_view(strings[i], lengths[i])
                                              : strings[i];
            source.text += text.substr(0, text.find('\0'));
        }
        return noteProgram(program, std::move(source));
    };
    table.clCreateProgramWithBinary = [](cl_context context, cl_uint count,
                                         const cl_device_id* devices, const size_t* sizes,
                                         const unsigned char** binaries, auto... rest) {
        cl_program program =
            driver.clCreateProgramWithBinary(context, count, devices, sizes, binaries, rest...);
        const std::string hash = program == nullptr ? "" : hashOfBinary(*binaries, *sizes);
        return noteProgram(
            program,
            {.problem = "its program was loaded from a binary. Clear or turn off the cache that "
                        "the program keeps its kernels in, so that it builds them from source",
             .built = withObjects([&](Objects& all) { return all.byBinary[hash]; })});
    };
    table.clCreateProgramWithIL = [](auto... all) {
        return noteProgram(
            driver.clCreateProgramWithIL(all...),
            {.problem = "its program is SPIR-V. Make the program build it from OpenCL C"});
    };
    table.clCreateProgramWithBuiltInKernels = [](auto... all) {
        return noteProgram(driver.clCreateProgramWithBuiltInKernels(all...),
                           {.problem = "it is built into the device, and has no source"});
    };
    table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                              const char* options, auto... rest) {
        return notingBuild(program, options, {}, [&] {
            return driver.clBuildProgram(program, count, devices, options, rest...);
        });
    };
    table.clCompileProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                                const char* options, cl_uint headerCount, const cl_program* headers,
                                const char** names, auto... rest) {
        std::map<std::string, std::string> given;
        for (cl_uint i = 0; i < headerCount && headers != nullptr && names != nullptr; ++i)
            given.emplace(names[i], sourceOf(headers[i]).text);
        return notingBuild(program, options, std::move(given), [&] {
            return driver.clCompileProgram(program, count, devices, options, headerCount, headers,
                                           names, rest...);
        });
    };
    table.clLinkProgram = [](cl_context context, cl_uint count, const cl_device_id* devices,
                             const char* options, cl_uint inputCount, const cl_program* inputs,
                             auto... rest) {
        cl_program program =
            driver.clLinkProgram(context, count, devices, options, inputCount, inputs, rest...);
        return program == nullptr ? program
                                  : noteProgram(program, linked({inputs, inputCount}, options));
    };
}

void watchBinaries(cl_icd_dispatch& table)
{
    table.clGetProgramInfo = [](cl_program program, cl_program_info name, size_t size, void* value,
                                size_t* sizeGiven) {
        const cl_int status = driver.clGetProgramInfo(program, name, size, value, sizeGiven);
        if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value != nullptr)
            noteBinaries(program, static_cast<unsigned char**>(value), size / sizeof(void*));
        return status;
    };
}

KnownKernel* knownKernel(cl_kernel kernel)
{
    // A launch sets several arguments of one kernel, and so needs the lock once at most.
    thread_local std::pair<cl_kernel, KnownKernel*> last;
    if (last.first != kernel || last.second == nullptr)
        last = {kernel, withObjects([&](Objects& all) {
                    const auto found = all.kernels.find(kernel);
                    return found == all.kernels.end() ? nullptr : &found->second;
                })};
    return last.second;
}

cl_kernel noteKernel(cl_kernel kernel, const KnownKernel* model = nullptr)
{
    if (kernel != nullptr)
        withObjects([&](Objects& all) {
            KnownKernel& known = all.kernels[kernel];
            known.arguments = model != nullptr ? model->arguments : decltype(known.arguments)();
            known.usesSharedMemory = model != nullptr && model->usesSharedMemory;
            known.tally = nullptr;
        });
    return kernel;
}

/// Null if the call has failed, or the kernel is not known.
protocol::RecordedArgument* argumentSetBy(cl_int status, cl_kernel kernel, cl_uint index)
{
    KnownKernel* known = status == CL_SUCCESS ? knownKernel(kernel) : nullptr;
    if (known != nullptr && index >= known->arguments.size())
        known->arguments.resize(index + 1);
    return known != nullptr ? &known->arguments[index] : nullptr;
}

void watchKernels(cl_icd_dispatch& table)
{
    table.clCreateKernel = [](auto... all) { return noteKernel(driver.clCreateKernel(all...)); };
    table.clCloneKernel = [](cl_kernel model, cl_int* status) {
        return noteKernel(driver.clCloneKernel(model, status), knownKernel(model));
    };
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels,
                                        cl_uint* countGiven) {
        cl_uint own = 0;
        cl_uint* count = countGiven != nullptr ? countGiven : &own;
        const cl_int status = driver.clCreateKernelsInProgram(program, room, kernels, count);
        for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *count; ++i)
            noteKernel(kernels[i]);
        return status;
    };
    table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
        const cl_int status = driver.clSetKernelArg(kernel, index, size, value);
        if (protocol::RecordedArgument* argument = argumentSetBy(status, kernel, index)) {
            argument->size = size;
            argument->bytes.assign(static_cast<const char*>(value), value != nullptr ? size : 0);
            argument->isSharedMemory = false;
        }
        return status;
    };
    table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* pointer) {
        const cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
        if (protocol::RecordedArgument* argument = argumentSetBy(status, kernel, index))
            *argument = {.size = sizeof pointer, .isSharedMemory = pointer != nullptr};
        return status;
    };
    table.clSetKernelExecInfo = [](cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                   const void* value) {
        const cl_int status = driver.clSetKernelExecInfo(kernel, name, size, value);
        if (KnownKernel* known = knownKernel(kernel);
            known != nullptr && status == CL_SUCCESS && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
            known->usesSharedMemory = size > 0;
        return status;
    };
}

cl_mem noteMemory(cl_mem memory)
{
    const auto forget = [](cl_mem gone, void*) {
        withObjects([&](Objects& all) { all.memories.erase(gone); });
    };
    if (memory != nullptr &&
        driver.clSetMemObjectDestructorCallback(memory, forget, nullptr) == CL_SUCCESS)
        withObjects([&](Objects& all) { all.memories.insert(memory); });
    return memory;
}

template <auto... Creators>
void watchMemory(cl_icd_dispatch& table)
{
    ((table.*Creators = [](auto... all) { return noteMemory((driver.*Creators)(all...)); }), ...);
}

cl_sampler noteSampler(cl_sampler handle)
{
    if (handle == nullptr)
        return handle;
    const auto ask = [&](cl_uint name) {
        return infoOf<cl_uint>(driver.clGetSamplerInfo, handle, name);
    };
    const unsigned flags =
        ask(CL_SAMPLER_NORMALIZED_COORDS) * sampler::normalized |
        2 * (ask(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE) |
        (ask(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? sampler::linear : sampler::nearest);
    withObjects([&](Objects& all) { all.samplers[handle] = flags; });
    return handle;
}

} // namespace

void watchObjects(cl_icd_dispatch& table)
{
    using Table = cl_icd_dispatch;
    watchPrograms(table);
    watchBinaries(table);
    watchKernels(table);
    watchMemory<
        &Table::clCreateBuffer, &Table::clCreateBufferWithProperties, &Table::clCreateSubBuffer,
        &Table::clCreateImage, &Table::clCreateImageWithProperties, &Table::clCreateImage2D,
        &Table::clCreateImage3D, &Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture>(
        table);
    table.clCreateSampler = [](auto... all) { return noteSampler(driver.clCreateSampler(all...)); };
    table.clCreateSamplerWithProperties = [](auto... all) {
        return noteSampler(driver.clCreateSamplerWithProperties(all...));
    };
}

const KnownKernel* launchedKernel(cl_kernel kernel)
{
    KnownKernel* known = knownKernel(kernel);
    if (known == nullptr || known->tally != nullptr)
        return known;
    std::string name = textInfoOf(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    // PoCL renames with a macro whatever shares a built-in's name.
    if (name.starts_with("_cl_"))
        name.erase(0, 4);
    auto* program = infoOf<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    withObjects([&](Objects& all) {
        if (known->tally != nullptr)
            return;
        Source& source = all.programs[program];
        if (!source.build)
            source.build =
                std::make_shared<KnownBuild>(KnownBuild{std::to_string(++layer().tally->builds)});
        known->build = source.build;
        known->launchesInBuild = &source.build->launches[name];
        known->name = name;
        known->isWanted = layer().filter.takesKernel(name);
        known->program = source.built
                             ? source.built
                             : finished({.problem = source.problem.empty()
                                                        ? "its program was made by a vendor's "
                                                          "extension, so there is no source"
                                                        : source.problem});
        known->tally =
            &layer().tally->kernel(std::hash<std::string>()(known->program->id + name), name);
    });
    return known;
}

std::map<std::string, std::uint64_t> launchesOf(const KnownBuild& build)
{
    return withObjects([&](Objects&) {
        return std::map<std::string, std::uint64_t>(build.launches.begin(), build.launches.end());
    });
}

bool isLiveMemory(cl_mem memory)
{
    return withObjects([&](Objects& all) { return all.memories.contains(memory); });
}

std::optional<unsigned> flagsOfSampler(cl_sampler sampler)
{
    return withObjects([&](Objects& all) {
        return all.samplers.contains(sampler) ? std::optional(all.samplers[sampler]) : std::nullopt;
    });
}

} // namespace clyde::layer
