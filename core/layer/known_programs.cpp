#include "known_programs.h"

#include "data/bundles/bundling.h"
#include "model/text.h"
#include "os/files.h"
#include "os/mpi_rank.h"
#include "protocol/codec.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <unordered_map>
#include <utility>

namespace clyde::layer {
namespace {

struct Source {
    std::string text;
    /// Why there is no text.
    std::string problem;
    std::shared_ptr<const KnownProgram> built;
    /// Each device may be built for with options of its own.
    std::map<cl_device_id, std::shared_ptr<const KnownProgram>> ofDevices;
    /// Made at the first launch.
    std::shared_ptr<KnownBuild> build;
};

struct CountedProgram {
    Source source;
    /// The program's own, and one for each of its kernels.
    std::int64_t references = 1;
};

struct CountedKernel {
    KnownKernel known;
    cl_program program = nullptr;
    std::int64_t references = 1;
};

struct Objects {
    /// Guards the maps. Never held during a call to the driver, which may call back; so what may
    /// own a twin is dropped outside it.
    std::mutex mutex;
    std::unordered_map<cl_program, CountedProgram> programs;
    std::unordered_map<std::string, std::shared_ptr<const KnownProgram>> byBinary;
    std::unordered_map<cl_kernel, std::unique_ptr<CountedKernel>> kernels;
};

/// Tells a thread that the kernel which it remembers may have gone.
std::atomic<std::uint64_t> kernelsReleased;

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
    return withObjects([&](Objects& all) {
        const auto found = all.programs.find(program);
        return found == all.programs.end() ? Source() : found->second.source;
    });
}

cl_program noteProgram(cl_program program, Source source)
{
    if (program != nullptr)
        withObjects([&](Objects& all) { std::swap(all.programs[program].source, source); });
    return program;
}

std::shared_ptr<const KnownProgram> finished(protocol::RecordedProgram recorded)
{
    std::string id = hashOf(protocol::encode(recorded));
    return std::make_shared<KnownProgram>(KnownProgram{std::move(recorded), std::move(id)});
}

std::shared_ptr<KnownBuild> buildOf(Source& source)
{
    if (source.build)
        return source.build;
    source.build = std::make_shared<KnownBuild>();
    source.build->id = std::to_string(++layer().tally->builds);
    source.build->ofDevices = source.ofDevices;
    source.build->program =
        source.built
            ? source.built
            : finished({.problem = source.problem.empty() ? "its program was made by a vendor's "
                                                            "extension, so there is no source"
                                                          : source.problem});
    return source.build;
}

/// Reads the headers now: a program may delete them once it has built.
void noteBuild(cl_program program, std::span<const cl_device_id> devices, const char* options,
               std::map<std::string, std::string> given)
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
    if (devices.empty())
        source.ofDevices.clear();
    for (cl_device_id device : devices)
        source.ofDevices[device] = source.built;
    source.build = nullptr;
    noteProgram(program, std::move(source));
}

/// The build is noted first, since its callback may launch a kernel before it returns.
template <typename Build>
cl_int notingBuild(cl_program program, cl_uint count, const cl_device_id* devices,
                   const char* options, std::map<std::string, std::string> given, Build&& build)
{
    Source before = sourceOf(program);
    noteBuild(program, {devices, devices != nullptr ? count : 0}, options, std::move(given));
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

/// Libraries build once, and make later programs from that binary, in this run or another.
void noteBinaries(cl_program program, unsigned char* const* binaries, std::size_t count)
{
    const Source source = sourceOf(program);
    std::vector<std::size_t> sizes(count);
    driver.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(std::size_t),
                            sizes.data(), nullptr);
    std::vector<cl_device_id> devices(count);
    driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id),
                            devices.data(), nullptr);
    for (std::size_t i = 0; i < count && source.built; ++i) {
        const auto built =
            source.ofDevices.contains(devices[i]) ? source.ofDevices.at(devices[i]) : source.built;
        const std::string hash = sizes[i] == 0 ? "" : hashOfBinary(binaries[i], sizes[i]);
        if (hash.empty())
            continue;
        withObjects([&](Objects& all) { all.byBinary[hash] = built; });
        try {
            os::writeFileUnsynced(layer().settings.sourceOfBinary(hash),
                                  protocol::encode(built->recorded));
        } catch (const std::exception&) {
            // A later run will say that it does not know the binary.
            continue;
        }
    }
}

std::shared_ptr<const KnownProgram> sourceOfBinary(const std::string& hash)
{
    if (auto known = withObjects([&](Objects& all) { return all.byBinary[hash]; }))
        return known;
    try {
        return finished(protocol::decode<protocol::RecordedProgram>(
            os::readBytes(layer().settings.sourceOfBinary(hash))));
    } catch (const std::exception&) {
        return nullptr;
    }
}

void watchCreation(cl_icd_dispatch& table)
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
        Source source{
            .problem =
                "its program was loaded from a binary that Clyde has not seen being "
                "built. Clear or turn off the cache that the program keeps its kernels in, once"};
        for (cl_uint i = 0; i < count && program != nullptr; ++i) {
            source.built = sourceOfBinary(hashOfBinary(binaries[i], sizes[i]));
            source.ofDevices[devices[i]] =
                source.built ? source.built : finished({.problem = source.problem});
        }
        return noteProgram(program, std::move(source));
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
}

void watchBuilds(cl_icd_dispatch& table)
{
    table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                              const char* options, auto... rest) {
        return notingBuild(program, count, devices, options, {}, [&] {
            return driver.clBuildProgram(program, count, devices, options, rest...);
        });
    };
    table.clCompileProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                                const char* options, cl_uint headerCount, const cl_program* headers,
                                const char** names, auto... rest) {
        std::map<std::string, std::string> given;
        for (cl_uint i = 0; i < headerCount && headers != nullptr && names != nullptr; ++i)
            given.emplace(names[i], sourceOf(headers[i]).text);
        return notingBuild(program, count, devices, options, std::move(given), [&] {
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
    thread_local struct {
        cl_kernel kernel;
        KnownKernel* known;
        std::uint64_t released;
    } last{};
    if (const std::uint64_t released = kernelsReleased;
        last.kernel != kernel || last.known == nullptr || last.released != released)
        last = {kernel, withObjects([&](Objects& all) {
                    const auto found = all.kernels.find(kernel);
                    return found == all.kernels.end() ? nullptr : &found->second->known;
                }),
                released};
    return last.known;
}

cl_kernel noteKernel(cl_kernel kernel, const KnownKernel* model = nullptr)
{
    if (kernel == nullptr)
        return kernel;
    auto counted = std::make_unique<CountedKernel>();
    counted->program = infoOf<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    if (model != nullptr) {
        counted->known.arguments = model->arguments;
        counted->known.settings = model->settings;
    }
    withObjects([&](Objects& all) {
        ++all.programs[counted->program].references;
        all.kernels[kernel].swap(counted);
    });
    return kernel;
}

void countProgram(cl_program program, int change)
{
    withObjects([&](Objects& all) {
        const auto found = all.programs.find(program);
        const bool isLast =
            found != all.programs.end() && (found->second.references += change) == 0;
        return isLast ? all.programs.extract(found) : decltype(all.programs)::node_type();
    });
}

void countKernel(cl_kernel kernel, int change)
{
    const auto gone = withObjects([&](Objects& all) -> std::unique_ptr<CountedKernel> {
        const auto found = all.kernels.find(kernel);
        if (found == all.kernels.end())
            return nullptr;
        if (found->second->references += change; found->second->references > 0)
            return nullptr;
        ++kernelsReleased;
        return std::move(all.kernels.extract(found).mapped());
    });
    if (gone)
        countProgram(gone->program, -1);
}

/// A twin keeps its context alive, so it must go when the program's own objects do.
void watchReferences(cl_icd_dispatch& table)
{
    table.clRetainProgram = [](cl_program program) {
        countProgram(program, 1);
        return driver.clRetainProgram(program);
    };
    table.clReleaseProgram = [](cl_program program) {
        countProgram(program, -1);
        return driver.clReleaseProgram(program);
    };
    table.clRetainKernel = [](cl_kernel kernel) {
        countKernel(kernel, 1);
        return driver.clRetainKernel(kernel);
    };
    table.clReleaseKernel = [](cl_kernel kernel) {
        countKernel(kernel, -1);
        return driver.clReleaseKernel(kernel);
    };
}

/// Null if the call has failed, or the kernel is not known.
KnownArgument* argumentSetBy(cl_int status, cl_kernel kernel, cl_uint index)
{
    KnownKernel* known = status == CL_SUCCESS ? knownKernel(kernel) : nullptr;
    if (known != nullptr && index >= known->arguments.size())
        known->arguments.resize(index + 1);
    return known != nullptr ? &known->arguments[index] : nullptr;
}

void setArgument(KnownArgument& argument, std::size_t size, const void* value, bool isSharedMemory)
{
    argument.size = size;
    argument.bytes.assign(static_cast<const char*>(value), value != nullptr ? size : 0);
    argument.isSharedMemory = isSharedMemory;
    ++argument.version;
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
        if (KnownArgument* argument = argumentSetBy(status, kernel, index))
            setArgument(*argument, size, value, false);
        return status;
    };
    table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* pointer) {
        const cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
        if (KnownArgument* argument = argumentSetBy(status, kernel, index))
            setArgument(*argument, sizeof pointer, &pointer, pointer != nullptr);
        return status;
    };
    table.clSetKernelExecInfo = [](cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                   const void* value) {
        const cl_int status = driver.clSetKernelExecInfo(kernel, name, size, value);
        if (KnownKernel* known = knownKernel(kernel); known != nullptr && status == CL_SUCCESS)
            known->settings[name].assign(static_cast<const char*>(value),
                                         value != nullptr ? size : 0);
        return status;
    };
}

} // namespace

void watchPrograms(cl_icd_dispatch& table)
{
    watchCreation(table);
    watchBuilds(table);
    watchKernels(table);
    watchReferences(table);
}

KnownKernel* launchedKernel(cl_kernel kernel)
{
    KnownKernel* known = knownKernel(kernel);
    if (known == nullptr || known->tally != nullptr)
        return known;
    const std::lock_guard launching(known->launching);
    if (known->tally != nullptr)
        return known;
    std::string name = textInfoOf(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    // PoCL renames with a macro whatever shares a built-in's name.
    if (name.starts_with("_cl_"))
        name.erase(0, 4);
    auto* program = infoOf<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    known->build = withObjects([&](Objects& all) { return buildOf(all.programs[program].source); });
    known->name = name;
    const protocol::LayerSettings& settings = layer().settings;
    known->isToBeRecorded = settings.filter.takesKernel(name);
    known->isToBeChecked = settings.twins && settings.twins->filter.takesKernel(name);
    const std::lock_guard lock(known->build->mutex);
    known->launchesInBuild = &known->build->launches[name];
    // Each rank counts for itself, so that a number means the same launch in the next run.
    static const std::string rank = os::mpiRank().rank;
    known->tally = &layer().tally->kernel(
        std::hash<std::string>()(known->build->program->id + name + " " + rank), name);
    return known;
}

} // namespace clyde::layer
