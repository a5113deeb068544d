#include "runtime/program_cache.h"

#include "model/text.h"
#include "runtime/error_names.h"
#include "runtime/macro_probe.h"

#include <algorithm>
#include <chrono>
#include <fmt/core.h>

namespace clyde::runtime {
namespace {

constexpr std::size_t programsKept = 16;

/// From "Compiling entry function 'k' ... 8 bytes spill stores ... Used 32 registers".
std::optional<std::uint64_t> ptxasFigure(std::string_view log, const std::string& kernel,
                                         std::string_view unit)
{
    const std::size_t end =
        log.find(unit, std::min(log.find(fmt::format("entry function '{}'", kernel)), log.size()));
    if (end == std::string_view::npos)
        return std::nullopt;
    const std::size_t begin = log.find_last_not_of("0123456789", end - 1) + 1;
    return begin < end ? std::optional(std::stoull(std::string(log.substr(begin, end - begin))))
                       : std::nullopt;
}

} // namespace

ProgramCache::Entry ProgramCache::compile(const protocol::Build& request)
{
    Entry entry{.request = request, .program = cl::Program(device_.context, request.source)};
    cl::Program& program = entry.program;
    // Not CLHPP's build, which may add options of its own and throws the log away on warnings.
    const cl_int status =
        clBuildProgram(program(), 1, &device_.device(), request.options.c_str(), nullptr, nullptr);
    entry.built.log = trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_.device));
    if (status != CL_SUCCESS) {
        entry.built.error = describeError(status);
        return entry;
    }
    entry.built.program = ++lastProgram_;

    // Not by CL_PROGRAM_KERNEL_NAMES, which Oclgrind does not always terminate.
    std::vector<cl::Kernel> kernels;
    if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() > 0)
        program.createKernels(&kernels);
    for (const cl::Kernel& kernel : kernels) {
        const std::string name = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>();
        const std::string& prefix = device_.driver.renamingPrefix;
        const std::string usersName = name.substr(name.starts_with(prefix) ? prefix.size() : 0);
        protocol::BuiltKernel& built = entry.built.kernels[usersName];
        built.localMemory = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_.device);
        if (!device_.driver.understatesGroupLimit)
            built.maxGroupSize = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.device);
        entry.kernels.emplace(usersName, kernel);
    }
    return entry;
}

protocol::Built ProgramCache::build(const protocol::Build& request)
{
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.request.source == request.source && entry.request.options == request.options;
    });
    if (found != entries_.end())
        entries_.splice(entries_.begin(), entries_, found);
    else
        entries_.push_front(compile(request));
    if (entries_.size() > programsKept)
        entries_.pop_back();
    return entries_.front().built;
}

void ProgramCache::resetVariables()
{
    for (Entry& entry : entries_)
        if (entry.variables == Entry::Variables::InUse)
            entry.variables = Entry::Variables::Stale;
}

cl::Kernel& ProgramCache::kernelFor(const protocol::RunKernel& request)
{
    const auto entry = std::ranges::find(entries_, request.program,
                                         [](const Entry& each) { return each.built.program; });
    if (entry == entries_.end() || !entry->kernels.contains(request.kernel))
        throw cl::Error(CL_INVALID_KERNEL_NAME, "clCreateKernel");
    // A program that is playing must outlast the edits that do not build.
    entries_.splice(entries_.begin(), entries_, entry);
    if (request.usesProgramVariables &&
        std::exchange(entry->variables, Entry::Variables::InUse) == Entry::Variables::Stale)
        entry->kernels = compile(entry->request).kernels;
    return entry->kernels.at(request.kernel);
}

protocol::DescribedProgram ProgramCache::describe(const protocol::DescribeProgram& request)
{
    const auto entry = std::ranges::find(entries_, request.program,
                                         [](const Entry& each) { return each.built.program; });
    if (entry == entries_.end() || entry->kernels.empty())
        return {};
    // The registers are told only while the driver compiles, so its cache must not know the
    // program.
    const auto nonce = std::chrono::system_clock::now().time_since_epoch().count();
    const std::string log =
        device_.driver.registersOption.empty() || !request.countsRegisters
            ? ""
            : compile(
                  {fmt::format("{}\n__kernel void clyde_{}() {{}}\n", entry->request.source, nonce),
                   entry->request.options + " " + device_.driver.registersOption})
                  .built.log;
    protocol::DescribedProgram described;
    for (const auto& [name, kernel] : entry->kernels)
        described.kernels.push_back(
            {name, kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_.device),
             kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device_.device),
             kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.device),
             kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device_.device),
             ptxasFigure(log, name, " registers"), ptxasFigure(log, name, " bytes spill stores")});
    for (const auto& binary : entry->program.getInfo<CL_PROGRAM_BINARIES>())
        described.binary.append(binary.begin(), binary.end());
    return described;
}

DeviceMacros ProgramCache::probeMacros(const protocol::ProbeMacros& request)
{
    MacroProbe question(request.names);
    Entry probe = compile({question.source, request.options});
    if (probe.built.program == 0)
        throw Refusal(Finding{
            .kind = FindingKind::Build,
            .message = request.options.empty()
                           ? "The driver cannot build even a small kernel. Check that it can write "
                             "its cache, usually under ~/.cache, and that the disk is not full"
                           : fmt::format("The driver refuses the options `{}`. {}", request.options,
                                         probe.built.error),
            .advice = excerpt(probe.built.log, 400)});

    std::string& answers = question.answers;
    const cl::Buffer buffer(device_.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                            answers.size(), answers.data());
    cl::Kernel& kernel = probe.kernels.at(MacroProbe::kernel);
    kernel.setArg(0, buffer);
    kernel.setArg(1, static_cast<cl_uint>(answers.size()));
    device_.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1));
    device_.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, answers.size(), answers.data());
    return question.macros();
}

} // namespace clyde::runtime
