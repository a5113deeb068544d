#include "host/host_kernel.h"

#include "host/argument_faults.h"
#include "kernel_twins.h"
#include "known_memory.h"
#include "model/text.h"

#include <fmt/core.h>

namespace clyde::layer {
namespace {

KernelSource& describeSource(const HostKernel& kernel)
{
    static auto* const sources = new std::map<std::string, KernelSource>;
    auto* handle = static_cast<cl_kernel>(kernel.handle);
    const KnownKernel& known = *launchedKernel(handle);
    protocol::KernelOffer offer;
    try {
        auto* device = deviceInUse(kernel.context);
        if (known.isToBeRecorded)
            offer = KernelTwins::of(known, kernel.context,
                                    device != nullptr ? device : devicesOf(kernel.context).at(0))
                        ->offer;
    } catch (const std::exception&) {
        // Its launch will meet the same, and say so.
        offer = {};
    }
    if (offer.signature.where.line == 0 ||
        offer.signature.parameters.size() != kernel.arguments.size())
        offer = {.options = offer.options};
    const std::lock_guard lock(hostMutex);
    const auto [entry, isNew] = sources->try_emplace(known.name + " " + offer.id);
    KernelSource& source = entry->second;
    if (isNew) {
        source.name = known.name;
        source.id = offer.id;
        source.signature = offer.signature;
        source.options = offer.options;
        source.isSkipped = !known.isToBeRecorded;
    }
    return source;
}

/// Null unless the argument is a buffer, an image or a sampler that may be used.
std::shared_ptr<HostObject> objectIn(const GivenArgument& given, HostKernel& kernel, HostCall& call)
{
    const Parameter* parameter = given.parameter;
    const bool isSampler = parameter != nullptr && parameter->kind == Parameter::Kind::Sampler;
    if (given.size != sizeof(void*) || given.bits == 0 ||
        (parameter != nullptr && !parameter->takesBuffer() && !isSampler))
        return nullptr;
    std::shared_ptr<HostObject> object = findObject(std::bit_cast<const void*>(given.bits));
    // With no source, the bytes may be a number.
    if (parameter == nullptr)
        return object && object->kind == ObjectKind::Memory && !object->isReleased() ? object
                                                                                     : nullptr;
    if (unseenCalls.makeObjects && !(object && (object->isHeld || !object->isReleased())))
        return nullptr;
    if (const auto fault = faultOfHandle(given, object.get())) {
        report(call, *fault);
        call.refusal = isSampler ? CL_INVALID_SAMPLER : CL_INVALID_MEM_OBJECT;
    } else if (object->isReleased()) {
        reportReleased(*object,
                       fmt::format("the {} for {}", object->noun(), kernel.nameOf(given.index)),
                       call, parameter->name);
        call.isExplained = true;
    }
    return call.refusal == 0 ? object : nullptr;
}

std::uint64_t factOf(const GivenArgument& given, const HostArgument& argument)
{
    if (const HostMemory* memory = argument.memory())
        return static_cast<std::uint64_t>(memory->extent.run);
    const Parameter* parameter = given.parameter;
    if (parameter != nullptr && parameter->kind == Parameter::Kind::Value &&
        parameter->type.kind == Type::Kind::Scalar && !isFloating(parameter->type.scalar))
        return integerBitsAt(reinterpret_cast<const std::byte*>(&given.bits),
                             parameter->type.scalar);
    return parameter != nullptr && parameter->takesBuffer() ? 0 : given.bits;
}

void noteSurplus(HostKernel& kernel, cl_uint index, cl_int status, HostCall& call)
{
    if (status != CL_SUCCESS)
        kernel.surplus = std::make_shared<Failure>(
            call, status, faultOfIndex(kernel.source(), kernel.arguments.size(), index), false);
}

decltype(cl_icd_dispatch::clSetKernelArg) setNext = nullptr;

/// The short way, for what a loop does at each launch. False if it needs a closer look.
bool setAgain(HostKernel& kernel, cl_uint index, size_t size, const void* value)
{
    if (index >= kernel.arguments.size() || value == nullptr || (size != 4 && size != 8))
        return false;
    HostArgument& argument = kernel.arguments[index];
    const auto* bytes = static_cast<const std::byte*>(value);
    const std::uint64_t bits =
        size == 4 ? loadAs<std::uint32_t>(bytes) : loadAs<std::uint64_t>(bytes);
    const std::int64_t integer =
        size == 4 ? loadAs<std::int32_t>(bytes) : loadAs<std::int64_t>(bytes);
    const auto isIn = [&](const std::shared_ptr<HostObject>& object) {
        return object && size == sizeof(void*) &&
               bits == std::bit_cast<std::uintptr_t>(object->handle) && object->references > 0 &&
               object->context == kernel.context && !object->isImage;
    };
    const bool isNumber =
        size == argument.numberSize && !(argument.isReal && mayNotBeReal(integer, size));
    const bool isFormer = !isNumber && argument.object && isIn(argument.former);
    if (argument.failure || argument.isExplained ||
        !(isNumber || isFormer || isIn(argument.object)) ||
        setNext(static_cast<cl_kernel>(kernel.handle), index, size, value) != CL_SUCCESS)
        return false;
    if (isNumber)
        argument.fact = argument.isSigned ? static_cast<std::uint64_t>(integer) : bits;
    if (isFormer)
        argument.object.swap(argument.former);
    if (const HostMemory* memory = argument.memory())
        argument.fact = static_cast<std::uint64_t>(memory->extent.run);
    return true;
}

cl_int setArgument(cl_kernel handle, cl_uint index, size_t size, const void* value)
{
    HostCall call{"clSetKernelArg"};
    auto* kernel = useAgain<HostKernel>(handle, call);
    if (kernel != nullptr && setAgain(*kernel, index, size, value))
        return CL_SUCCESS;
    if (kernel == nullptr)
        return call.refusal != 0 ? call.refusal : setNext(handle, index, size, value);
    call.kernel = kernel->source().name;
    kernel->isPlain = false;
    if (index >= kernel->arguments.size()) {
        const cl_int status = setNext(handle, index, size, value);
        noteSurplus(*kernel, index, status, call);
        return status;
    }
    GivenArgument given{kernel->parameter(index), index, size, value};
    if (value != nullptr)
        std::memcpy(&given.bits, value, std::min(size, sizeof given.bits));
    HostArgument& argument = kernel->arguments[index];
    std::shared_ptr<HostObject> object = objectIn(given, *kernel, call);
    argument.isExplained = call.refusal != 0 || call.isExplained;
    if (call.refusal != 0)
        return call.refusal;

    const cl_int status = setNext(handle, index, size, value);
    std::optional<Fault> fault = faultOfArgument(given, object.get(), kernel->context, status);
    if (fault)
        argument.failure = std::make_shared<Failure>(call, status, std::move(*fault), false);
    else if (argument.failure)
        argument.failure = nullptr;
    if (status != CL_SUCCESS)
        return status;
    if (const auto doubt = fault ? std::nullopt : doubtOfBits(given, !argument.isSet))
        report(call, *doubt);
    argument.isSet = true;
    argument.isNullOnPurpose = argument.isNullOnPurpose && !object;
    argument.former = std::exchange(argument.object, std::move(object));
    argument.sharedAddress = 0;
    argument.fact = factOf(given, argument);
    if (given.parameter != nullptr && given.parameter->kind == Parameter::Kind::Value &&
        given.parameter->type.kind == Type::Kind::Scalar) {
        const char kind = clyde::infoOf(given.parameter->type.scalar).kind;
        argument.numberSize = given.parameter->type.size;
        argument.isSigned = kind == 'i';
        argument.isReal = kind == 'f';
    }
    return status;
}

decltype(cl_icd_dispatch::clSetKernelArgSVMPointer) setSharedNext = nullptr;

cl_int setSharedArgument(cl_kernel handle, cl_uint index, const void* pointer)
{
    HostCall call{"clSetKernelArgSVMPointer"};
    HostKernel* kernel = useAgain<HostKernel>(handle, call);
    const cl_int status = call.refusal != 0 ? call.refusal : setSharedNext(handle, index, pointer);
    if (kernel == nullptr)
        return status;
    call.kernel = kernel->source().name;
    kernel->isPlain = false;
    if (index >= kernel->arguments.size()) {
        noteSurplus(*kernel, index, status, call);
    } else if (status != CL_SUCCESS) {
        kernel->arguments[index].failure = std::make_shared<Failure>(
            call, status,
            Fault{kernel->nameOf(index) + " cannot take this pointer",
                  "Pass memory from `clSVMAlloc` to a `__global` or `__constant` pointer, on a "
                  "device that has shared virtual memory."},
            false);
    } else {
        HostArgument& argument = kernel->arguments[index] = {.isSet = true};
        const auto address = reinterpret_cast<std::uintptr_t>(pointer);
        const auto allocation = sharedAllocationAt(address);
        argument.fact = allocation ? allocation->start + allocation->size - address
                                   : static_cast<std::uint64_t>(address != 0);
        argument.sharedAddress = allocation && !allocation->isFineGrained ? address : 0;
    }
    return status;
}

} // namespace

KernelSource& HostKernel::source()
{
    if (knownSource.load(std::memory_order_acquire) == nullptr)
        knownSource = &describeSource(*this);
    return *knownSource.load(std::memory_order_acquire);
}

const Parameter* HostKernel::parameter(std::size_t index)
{
    const std::vector<Parameter>& parameters = source().signature.parameters;
    return index < parameters.size() ? &parameters[index] : nullptr;
}

std::string HostKernel::nameOf(std::size_t index)
{
    return nameOfArgument(parameter(index), index);
}

void watchArguments(cl_icd_dispatch& table)
{
    setNext = std::exchange(table.clSetKernelArg, setArgument);
    setSharedNext = std::exchange(table.clSetKernelArgSVMPointer, setSharedArgument);
}

} // namespace clyde::layer
