#include "host/argument_faults.h"

#include "model/text.h"

#include <bit>
#include <cmath>
#include <fmt/core.h>

namespace clyde::layer {
namespace {

using ParameterKind = Parameter::Kind;

std::string imageTypeOf(cl_mem_object_type type)
{
    static const auto& names = *new std::map<cl_mem_object_type, std::string>{
        {CL_MEM_OBJECT_IMAGE1D, "image1d"},
        {CL_MEM_OBJECT_IMAGE2D, "image2d"},
        {CL_MEM_OBJECT_IMAGE3D, "image3d"},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array"},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array"},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer"}};
    return names.contains(type) ? names.at(type) : "";
}

/// "`gain` is a `float`", and what follows.
Fault faultIn(const GivenArgument& given, std::string_view rest, std::string cure)
{
    const Parameter& parameter = *given.parameter;
    const bool isVowel = contains("aeio", parameter.typeName.substr(0, 1));
    return {fmt::format("{} is {} `{}`{}", nameOfArgument(&parameter, given.index),
                        isVowel ? "an" : "a", parameter.typeName, rest),
            std::move(cure), parameter.name};
}

std::string givenBytes(std::size_t size)
{
    return fmt::format("{} {} given", size, size == 1 ? "was" : "were");
}

std::optional<Fault> faultOfValue(const GivenArgument& given)
{
    const Type& type = given.parameter->type;
    if (given.value == nullptr)
        return faultIn(given, ", and a null pointer was given for its value",
                       "Pass the address of a variable that holds it.");
    if (given.size == type.size)
        return std::nullopt;
    std::string cure = fmt::format("Pass a `cl_{}`, with its own `sizeof`.", type.name);
    if (type.kind == Type::Kind::Vector && type.count == 3)
        cure += " It takes the room of four lanes.";
    if (!type.isNumeric())
        cure = "Give the host's struct the same layout: " +
               join(mapped(type.fields,
                           [](const Field& field) {
                               return fmt::format("`{} {}` at {}", field.type.name, field.name,
                                                  field.offset);
                           }),
                    ", ") +
               ".";
    return faultIn(
        given, fmt::format(" of {}, and {}", counted(type.size, "byte"), givenBytes(given.size)),
        cure);
}

std::optional<Fault> faultOfObject(const GivenArgument& given, const HostObject* object,
                                   cl_context context, int status)
{
    const Parameter& parameter = *given.parameter;
    const char* handle = parameter.kind == ParameterKind::Sampler ? "cl_sampler" : "cl_mem";
    if (given.size != sizeof(void*))
        return faultIn(given,
                       fmt::format(", which takes a `{}` of {} bytes, and {}", handle,
                                   sizeof(void*), givenBytes(given.size)),
                       fmt::format("Pass `sizeof({})` and the address of the handle.", handle));
    if (given.bits == 0 &&
        (parameter.kind == ParameterKind::Image || parameter.kind == ParameterKind::Sampler))
        return faultIn(given, ", and it is given a null handle", "Make the object first.");
    if (object != nullptr && object->context != context) {
        Fault fault =
            faultIn(given, fmt::format(", and its {} belongs to another context", object->noun()),
                    "Make it in the kernel's context: contexts share no objects.");
        fault.notes = {{"it was made here", object->made}};
        return fault;
    }
    const auto* image =
        object != nullptr && object->isImage ? static_cast<const HostMemory*>(object) : nullptr;
    // Where the driver takes it, the check of access flags names the line that is wrong.
    if (image != nullptr && status != CL_SUCCESS &&
        (image->flags & (parameter.mayBeWritten ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0)
        return faultIn(given,
                       fmt::format(", and its image is `CL_MEM_{}_ONLY`",
                                   parameter.mayBeWritten ? "READ" : "WRITE"),
                       "Make the image with `CL_MEM_READ_WRITE`.");
    return std::nullopt;
}

/// Such as 0.5 and 64: what a person would type, and what no count is by chance.
bool isRound(double value)
{
    const double size = std::abs(value);
    if (!(size >= 1e-3 && size <= 1e6))
        return false;
    const double digits = size / std::pow(10.0, std::floor(std::log10(size)) - 2);
    return std::abs(digits - std::round(digits)) < 1e-4 ||
           (size == std::floor(size) && size <= 4096);
}

} // namespace

std::string nameOfArgument(const Parameter* parameter, std::size_t index)
{
    return parameter != nullptr && !parameter->name.empty() ? "`" + parameter->name + "`"
                                                            : fmt::format("argument {}", index);
}

Fault faultOfIndex(const KernelSource& kernel, std::size_t count, unsigned index)
{
    const std::string names = join(kernel.signature.parameterNames(), ", ");
    return {fmt::format("`{}` has {}{}, so there is none at index {}", kernel.name,
                        counted(count, "parameter"), names.empty() ? "" : " (" + names + ")",
                        index),
            "The indices count from 0, in the order of the kernel's parameters."};
}

std::optional<Fault> faultOfHandle(const GivenArgument& given, const HostObject* object)
{
    const Parameter& parameter = *given.parameter;
    const ObjectKind wanted =
        parameter.kind == ParameterKind::Sampler ? ObjectKind::Sampler : ObjectKind::Memory;
    if (object == nullptr && findObject(given.value))
        return faultIn(given, ", and it is given the handle in place of the handle's address",
                       "Put `&` before it.");
    if (object == nullptr || object->kind != wanted)
        return faultIn(given, ", and what it is given is no such object of OpenCL's",
                       "Pass the address of a handle that OpenCL has made. A kernel cannot take a "
                       "pointer to the host's memory: copy that into a buffer.");
    if (wanted == ObjectKind::Sampler ||
        (!object->isImage && parameter.kind != ParameterKind::Image))
        return std::nullopt;
    const std::string type = imageTypeOf(static_cast<const HostMemory*>(object)->type);
    const bool takesImage = parameter.kind == ParameterKind::Image;
    if (type == (takesImage ? imageTypeName(parameter.imageKind, parameter.imageDimensions) : ""))
        return std::nullopt;
    Fault fault = faultIn(given,
                          type.empty() ? ", and it is given a buffer"
                                       : ", and it is given an `" + type + "_t`",
                          takesImage ? "Make an image of that type with `clCreateImage`, or change "
                                       "the parameter."
                                     : "Pass a buffer, or make the parameter an image.");
    fault.notes = {{"it was made here", object->made}};
    return fault;
}

std::optional<Fault> faultOfArgument(const GivenArgument& given, const HostObject* object,
                                     cl_context context, int status)
{
    const ParameterKind kind =
        given.parameter != nullptr ? given.parameter->kind : ParameterKind::Unsupported;
    std::optional<Fault> fault;
    if (kind == ParameterKind::Value)
        fault = faultOfValue(given);
    else if (kind == ParameterKind::Local && given.value != nullptr)
        fault = faultIn(given, ", which takes only a size, and a value was given",
                        "Pass its size in bytes, and a null pointer.");
    else if (kind == ParameterKind::Local && given.size == 0 && status != CL_SUCCESS)
        fault = faultIn(given, ", and its size is 0", "Give it at least one element.");
    else if (kind != ParameterKind::Local && kind != ParameterKind::Unsupported)
        fault = faultOfObject(given, object, context, status);
    if (fault || status == CL_SUCCESS)
        return fault;
    fault = plainFault(status);
    fault->cause =
        fmt::format("{} is given {}, and {}", nameOfArgument(given.parameter, given.index),
                    counted(given.size, "byte"), fault->cause);
    return fault;
}

std::optional<Fault> doubtOfBits(const GivenArgument& given, bool isFirst)
{
    const Parameter* parameter = given.parameter;
    if (parameter == nullptr || parameter->kind != ParameterKind::Value ||
        parameter->type.kind != Type::Kind::Scalar || given.size < 4 || given.bits == 0)
        return std::nullopt;
    const bool isLong = given.size == 8;
    const auto low = static_cast<std::uint32_t>(given.bits);
    const std::int64_t integer =
        isLong ? std::bit_cast<std::int64_t>(given.bits) : std::bit_cast<std::int32_t>(low);
    const double real = isLong ? std::bit_cast<double>(given.bits) : std::bit_cast<float>(low);
    std::string rest;
    if (isFloating(parameter->type.scalar) && std::abs(static_cast<double>(integer)) <= 1U << 20U)
        rest = fmt::format("the integer {}: the kernel sees {:.2g}", integer, real);
    else if (isFloating(parameter->type.scalar) && isLong && given.bits == low &&
             isRound(std::bit_cast<float>(low)))
        rest =
            fmt::format("the `float` {}: the kernel sees {:.2g}", std::bit_cast<float>(low), real);
    // Among many values, such as seeds, one will look like a float by chance.
    else if (!isFloating(parameter->type.scalar) && isFirst && isRound(real) && std::abs(real) != 2)
        rest = fmt::format("the `{}` {:g}: the kernel sees {}", isLong ? "double" : "float", real,
                           integer);
    else
        return std::nullopt;
    Fault fault = faultIn(given, ", and its bits are those of " + rest,
                          fmt::format("Pass a `cl_{}`: the bytes are copied, and not converted.",
                                      parameter->type.name));
    fault.severity = Severity::Warning;
    return fault;
}

} // namespace clyde::layer
