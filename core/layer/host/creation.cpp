#include "host/creation.h"

#include "connection.h"
#include "host/creation_faults.h"
#include "host/guarded_call.h"
#include "host/host_kernel.h"
#include "host/open_transfers.h"
#include "known_memory.h"

namespace clyde::layer {
namespace {

using Table = cl_icd_dispatch;
using Object = std::shared_ptr<HostObject>;

Object describeObject(cl_context /*handle*/)
{
    return std::make_shared<HostObject>();
}

Object describeObject(cl_sampler /*handle*/)
{
    auto sampler = std::make_shared<HostObject>();
    sampler->kind = ObjectKind::Sampler;
    sampler->canBeHeld = true;
    return sampler;
}

Object describeObject(cl_command_queue handle)
{
    auto queue = newObject<HostQueue>();
    queue->device = deviceOf(handle);
    queue->order = new QueueOrder(isInOrder(handle));
    return queue;
}

Object describeObject(cl_event /*handle*/)
{
    auto event = newObject<HostEvent>();
    event->canBeHeld = true;
    return event;
}

Object describeObject(cl_program handle)
{
    auto program = newObject<HostProgram>();
    program->canBeHeld = true;
    const std::string source = textInfoOf(driver.clGetProgramInfo, handle, CL_PROGRAM_SOURCE);
    program->identity =
        source.empty() ? std::bit_cast<std::uintptr_t>(handle) : hashOfBytes(source, false);
    return program;
}

Object describeObject(cl_kernel handle)
{
    auto kernel = newObject<HostKernel>();
    kernel->canBeHeld = true;
    kernel->arguments.resize(infoOf<cl_uint>(driver.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
    const Object program =
        findObject(infoOf<cl_program>(driver.clGetKernelInfo, handle, CL_KERNEL_PROGRAM));
    kernel->identity =
        hashOfBytes(textInfoOf(driver.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME), false,
                    program ? program->identity : 0);
    return kernel;
}

Object describeObject(cl_mem handle)
{
    const auto ask = [&]<typename Value>(Value /*type*/, cl_uint name) {
        return infoOf<Value>(driver.clGetMemObjectInfo, handle, name);
    };
    auto memory = newObject<HostMemory>();
    memory->flags = ask(cl_mem_flags(), CL_MEM_FLAGS);
    memory->type = ask(cl_mem_object_type(), CL_MEM_TYPE);
    const auto size = ask(size_t(), CL_MEM_SIZE);
    memory->extent = {static_cast<std::int64_t>(ask(size_t(), CL_MEM_OFFSET)),
                      static_cast<std::int64_t>(size)};
    const auto known = knownMemory(handle);
    if (memory->isImage = known && !known->layout.imageShape.empty(); memory->isImage) {
        memory->shape = known->layout.imageShape;
        memory->extent = {0, static_cast<std::int64_t>(known->extent())};
    }
    const auto under = std::static_pointer_cast<HostMemory>(
        findObject(ask(cl_mem(), CL_MEM_ASSOCIATED_MEMOBJECT)));
    (memory->isImage ? memory->pixels : memory->parent) = under;
    memory->bytes = under ? 0 : size;
    const auto* host = ask(static_cast<void*>(nullptr), CL_MEM_HOST_PTR);
    memory->canBeHeld = known && !known->isUnfollowed && !under && host == nullptr;
    if (const std::lock_guard lock(hostMutex); (memory->flags & CL_MEM_USE_HOST_PTR) != 0)
        noteBufferOver({std::bit_cast<std::int64_t>(host), static_cast<std::int64_t>(size)});
    return memory;
}

/// NVIDIA's driver makes such a sub-buffer.
bool liesOutsideItsBuffer(const HostObject& object)
{
    const auto* memory =
        object.kind == ObjectKind::Memory ? static_cast<const HostMemory*>(&object) : nullptr;
    return memory != nullptr && memory->parent &&
           memory->extent.end() > memory->parent->extent.end();
}

/// A failed build is ignored by asking for its kernels.
void useBuild(const Object& program, HostCall& call)
{
    if (!program || program->kind != ObjectKind::Program)
        return;
    if (const auto failure = static_cast<HostProgram&>(*program).failedBuild) {
        failure->ignore(call, "the program goes on, and asks for a kernel");
        call.isExplained = true;
        call.cause = failure;
    }
}

void fail(ObjectKind kind, HostCall& call, cl_int status, const MaybeFault& fault)
{
    const auto failure =
        std::make_shared<Failure>(call, status, fault.value_or(plainFault(status)), false);
    noteFailedCreation(kind, failure);
}

/// `Explain` gets the error, and then the call's arguments.
template <auto Entry, typename Explain>
void watchCreator(Table& table, const char* name, Explain /*explain*/)
{
    static const auto next = table.*Entry;
    static const char* const calledAs = name;
    table.*Entry = [](auto... all) {
        using Handle = decltype(next(all...));
        constexpr ObjectKind kind = *kindOfHandle<Handle>();
        HostCall call{calledAs};
        const Object source = useFirst(call, all...);
        if constexpr (kind == ObjectKind::Kernel)
            useBuild(source, call);
        std::tuple arguments(all...);
        cl_int status = call.refusal;
        cl_int* const wanted = std::exchange(std::get<sizeof...(all) - 1>(arguments), &status);
        const Handle made = status == CL_SUCCESS ? std::apply(next, arguments) : nullptr;
        if (wanted != nullptr)
            *wanted = status;
        if (made != nullptr) {
            auto* context = source ? source->context : nullptr;
            if constexpr (kind == ObjectKind::Context)
                context = made;
            const Object object = describeObject(made);
            addObject(object, made, context, call);
            if (liesOutsideItsBuffer(*object))
                report(call, Explain()(status, all...).value_or(plainFault(CL_INVALID_VALUE)));
        }
        if (status == CL_SUCCESS)
            noteSuccess();
        else if (!call.isExplained)
            fail(kind, call, status, Explain()(status, all...));
        else
            noteFailedCreation(kind, call.cause);
        return made;
    };
}

#define CREATOR(entry, ...) watchCreator<&Table::entry>(table, #entry, __VA_ARGS__)

constexpr auto unexplained = [](auto...) { return MaybeFault(); };

MaybeFault faultOfOldImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                           const cl_image_desc& shape, const void* host)
{
    return faultOfImage(context, flags, format, &shape, host);
}

void watchMemoryCreators(Table& table)
{
    CREATOR(clCreateBuffer, [](cl_int, auto context, auto flags, auto size, auto host, auto) {
        return faultOfBuffer(context, flags, size, host);
    });
    CREATOR(clCreateBufferWithProperties,
            [](cl_int, auto context, auto, auto flags, auto size, auto host, auto) {
                return faultOfBuffer(context, flags, size, host);
            });
    CREATOR(clCreateSubBuffer, [](cl_int, auto buffer, auto flags, auto, auto region, auto) {
        return faultOfSubBuffer(buffer, flags, static_cast<const cl_buffer_region*>(region));
    });
    CREATOR(clCreateImage, [](cl_int, auto context, auto flags, auto format, auto shape, auto host,
                              auto) { return faultOfImage(context, flags, format, shape, host); });
    CREATOR(clCreateImageWithProperties,
            [](cl_int, auto context, auto, auto flags, auto format, auto shape, auto host, auto) {
                return faultOfImage(context, flags, format, shape, host);
            });
    CREATOR(clCreateImage2D, [](cl_int, auto context, auto flags, auto format, auto width,
                                auto height, auto row, auto host, auto) {
        return faultOfOldImage(context, flags, format,
                               {CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row}, host);
    });
    CREATOR(clCreateImage3D, [](cl_int, auto context, auto flags, auto format, auto width,
                                auto height, auto depth, auto row, auto slice, auto host, auto) {
        return faultOfOldImage(context, flags, format,
                               {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row, slice}, host);
    });
    CREATOR(clCreatePipe, unexplained);
    CREATOR(clCreateFromGLBuffer, unexplained);
    CREATOR(clCreateFromGLTexture, unexplained);
    CREATOR(clCreateFromGLTexture2D, unexplained);
    CREATOR(clCreateFromGLTexture3D, unexplained);
    CREATOR(clCreateFromGLRenderbuffer, unexplained);
    CREATOR(clCreateFromEGLImageKHR, unexplained);
    static const auto allocate = table.clSVMAlloc;
    table.clSVMAlloc = [](cl_context context, cl_svm_mem_flags flags, size_t size,
                          cl_uint alignment) {
        void* start = allocate(context, flags, size, alignment);
        if (const std::lock_guard lock(hostMutex); start != nullptr)
            usesOfHostMemory().forget(
                {std::bit_cast<std::int64_t>(start), static_cast<std::int64_t>(size)});
        return start;
    };
}

void watchOtherCreators(Table& table)
{
    CREATOR(clCreateContext, unexplained);
    CREATOR(clCreateContextFromType, unexplained);
    CREATOR(clCreateCommandQueue, unexplained);
    CREATOR(clCreateCommandQueueWithProperties, unexplained);
    CREATOR(clCreateSampler, unexplained);
    CREATOR(clCreateSamplerWithProperties, unexplained);
    CREATOR(clCreateUserEvent, unexplained);
    CREATOR(clCreateEventFromGLsyncKHR, unexplained);
    CREATOR(clCreateEventFromEGLSyncKHR, unexplained);
    CREATOR(clCreateProgramWithSource, unexplained);
    CREATOR(clCreateProgramWithBinary, unexplained);
    CREATOR(clCreateProgramWithIL, unexplained);
    CREATOR(clCreateProgramWithBuiltInKernels, unexplained);
    CREATOR(clLinkProgram, [](cl_int status, auto, auto, auto, const char* options, auto...) {
        return faultOfBuild(nullptr, options, status);
    });
    CREATOR(clCreateKernel, [](cl_int status, cl_program program, const char* name, auto) {
        return faultOfKernel(program, name, status);
    });
    CREATOR(clCloneKernel, unexplained);
    static const auto clone = table.clCloneKernel;
    table.clCloneKernel = [](cl_kernel model, cl_int* status) {
        cl_kernel made = clone(model, status);
        if (const Object original = findObject(model); original && made != nullptr)
            static_cast<HostKernel&>(*findObject(made)).arguments =
                static_cast<HostKernel&>(*original).arguments;
        return made;
    };
    GUARD(clCreateKernelsInProgram,
          [](HostCall& call, const Object& program, auto next, cl_program handle, cl_uint room,
             cl_kernel* kernels, cl_uint* countGiven) {
              useBuild(program, call);
              cl_uint own = 0;
              cl_uint* count = countGiven != nullptr ? countGiven : &own;
              const cl_int status = next(handle, room, kernels, count);
              for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *count; ++i)
                  addObject(describeObject(kernels[i]), kernels[i],
                            program ? program->context : nullptr, call);
              return status;
          });
}

void watchBuilds(Table& table)
{
    const auto build = [](HostCall& call, const Object& program, auto next, cl_program handle,
                          cl_uint count, const cl_device_id* devices, const char* options,
                          auto... rest) {
        // A program that has kernels cannot be built again.
        releaseHeldObjects();
        const cl_int status = next(handle, count, devices, options, rest...);
        if (!program)
            return status;
        auto& failure = static_cast<HostProgram&>(*program).failedBuild = nullptr;
        if (status == CL_SUCCESS)
            noteSuccess();
        else
            failure = std::make_shared<Failure>(
                call, status, faultOfBuild(handle, options, status).value_or(plainFault(status)),
                false);
        // The earlier build stands if this one has not begun, and so does that for another device.
        if (status == CL_INVALID_OPERATION || count > 1 ||
            (count == 0 && devicesOf(program->context).size() > 1))
            failure = nullptr;
        return status;
    };
    GUARD(clBuildProgram, build);
    GUARD(clCompileProgram, build);
}

template <auto Retain, auto Release>
void watchReferences(Table& table)
{
    static const auto retainNext = table.*Retain;
    static const auto releaseNext = table.*Release;
    table.*Retain = []<typename Handle>(Handle handle) {
        return retain(handle, *kindOfHandle<Handle>(),
                      [](void* it) { return retainNext(static_cast<Handle>(it)); });
    };
    table.*Release = []<typename Handle>(Handle handle) {
        return release(handle, *kindOfHandle<Handle>(),
                       [](void* it) { return releaseNext(static_cast<Handle>(it)); });
    };
}

void watchQueries(Table& table)
{
    const auto plain = [](HostCall&, const Object&, auto next, auto... all) {
        return next(all...);
    };
    const auto query = [](HostCall&, const Object&, auto next, auto handle, cl_uint name,
                          size_t size, void* value, size_t* sizeGiven) {
        const cl_int status = next(handle, name, size, value, sizeGiven);
        constexpr auto givingHandles = std::to_array<cl_uint>(
            {CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE_DEFAULT, CL_MEM_CONTEXT, CL_MEM_ASSOCIATED_MEMOBJECT,
             CL_IMAGE_BUFFER, CL_SAMPLER_CONTEXT, CL_PROGRAM_CONTEXT, CL_KERNEL_CONTEXT,
             CL_KERNEL_PROGRAM, CL_EVENT_CONTEXT, CL_EVENT_COMMAND_QUEUE});
        if (status == CL_SUCCESS && value != nullptr && std::ranges::count(givingHandles, name) > 0)
            revive(*static_cast<void**>(value));
        return status;
    };
    GUARD(clGetCommandQueueInfo, query);
    GUARD(clGetMemObjectInfo, query);
    GUARD(clGetImageInfo, query);
    GUARD(clGetSamplerInfo, query);
    GUARD(clGetProgramInfo, query);
    GUARD(clGetKernelInfo, query);
    GUARD(clGetEventInfo, query);
    GUARD(clGetContextInfo, plain);
    GUARD(clGetProgramBuildInfo, plain);
    GUARD(clGetKernelWorkGroupInfo, plain);
    GUARD(clGetKernelArgInfo, plain);
    GUARD(clFlush, plain);
    const auto callsBack = [](HostCall&, const Object& object, auto next, auto... all) {
        if (const std::lock_guard lock(hostMutex); object)
            object->canBeHeld = false;
        return next(all...);
    };
    GUARD(clSetMemObjectDestructorCallback, callsBack);
    GUARD(clSetProgramReleaseCallback, callsBack);
}

void* noteExtension(const char* name, void* function)
{
    const std::string_view text = function != nullptr ? name : "";
    const bool enqueues = text.starts_with("clEnqueue");
    if (enqueues || text.starts_with("clCreate") || text.starts_with("clImport"))
        unseenCalls.makeObjects = true;
    if (text.starts_with("clSetKernelArg"))
        unseenCalls.setArguments = true;
    if (enqueues && !unseenCalls.enqueue.exchange(true))
        leaveOut("", "the program takes `" + std::string(text) + "`, whose commands cannot be seen",
                 "the order of commands");
    return function;
}

} // namespace

void watchObjects(Table& table)
{
    watchMemoryCreators(table);
    watchOtherCreators(table);
    watchBuilds(table);
    watchQueries(table);
    watchReferences<&Table::clRetainContext, &Table::clReleaseContext>(table);
    watchReferences<&Table::clRetainCommandQueue, &Table::clReleaseCommandQueue>(table);
    watchReferences<&Table::clRetainMemObject, &Table::clReleaseMemObject>(table);
    watchReferences<&Table::clRetainSampler, &Table::clReleaseSampler>(table);
    watchReferences<&Table::clRetainProgram, &Table::clReleaseProgram>(table);
    watchReferences<&Table::clRetainKernel, &Table::clReleaseKernel>(table);
    watchReferences<&Table::clRetainEvent, &Table::clReleaseEvent>(table);
    table.clGetExtensionFunctionAddress = [](const char* name) {
        return noteExtension(name, driver.clGetExtensionFunctionAddress(name));
    };
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
        return noteExtension(name, driver.clGetExtensionFunctionAddressForPlatform(platform, name));
    };
}

} // namespace clyde::layer
