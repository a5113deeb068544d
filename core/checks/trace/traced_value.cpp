#include "checks/trace/traced_value.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <span>
#include <utility>

namespace clyde {
namespace {

void collectParts(const Type& type, std::uint64_t offset, std::vector<TracedPart>& parts)
{
    if (type.pointee && offset < trace_log::largestValue)
        parts.push_back({.offset = offset, .size = type.size, .pointee = type.pointee});
    if (type.kind == Type::Kind::Struct)
        for (const Field& field : type.fields)
            collectParts(field.type, offset + field.offset, parts);
    if (type.kind == Type::Kind::Struct || type.kind == Type::Kind::Opaque)
        return;
    const std::uint64_t size =
        type.isNumeric() ? infoOf(type.scalar).size : type.fields[0].type.size;
    for (std::uint64_t i = 0; i < type.count && offset + i * size < trace_log::largestValue; ++i) {
        if (type.isNumeric())
            parts.push_back({offset + i * size, size, type.scalar});
        else
            collectParts(type.fields[0].type, offset + i * size, parts);
    }
}

/// Takes the texts of its parts from the front of `parts`.
std::string composedText(const Type& type, std::span<const std::string>& parts)
{
    if (parts.empty() || (type.kind == Type::Kind::Opaque && !type.pointee))
        return "?";
    if (type.kind == Type::Kind::Scalar || type.pointee)
        return std::exchange(parts, parts.subspan(1))[0];
    std::vector<std::string> texts;
    if (type.kind == Type::Kind::Struct) {
        for (const Field& field : type.fields)
            texts.push_back(field.name + " = " + composedText(field.type, parts));
        return "{" + join(texts, ", ") + "}";
    }
    const bool isVector = type.kind == Type::Kind::Vector;
    while (texts.size() < type.count && !parts.empty() && texts.size() < trace_log::largestValue)
        texts.push_back(
            composedText(isVector ? Type::of(type.scalar) : type.fields[0].type, parts));
    return fmt::format("{}{}{}{}", isVector ? '(' : '[', join(texts, ", "),
                       texts.size() < type.count ? ", ..." : "", isVector ? ')' : ']');
}

std::string partText(const std::optional<TracedValue::Part>& part)
{
    if (!part)
        return "?";
    const auto* number = std::get_if<Number>(&*part);
    return number != nullptr ? toText(*number) : std::get<std::string>(*part);
}

} // namespace

std::vector<TracedPart> partsOf(const TracedType& type)
{
    // The smallest that a device has, so that it never reaches into its neighbour.
    if (type.isPointer)
        return {{.size = sizeof(std::uint32_t), .pointee = Pointee{type.type.size, type.space}}};
    std::vector<TracedPart> parts;
    collectParts(type.type, 0, parts);
    return parts;
}

TracedValue composeValue(std::string name, const TracedType& type,
                         const std::vector<std::optional<TracedValue::Part>>& parts)
{
    const std::vector<std::string> texts = mapped(parts, partText);
    std::span<const std::string> left = texts;
    TracedValue value{std::move(name),
                      type.isPointer ? texts.at(0) : composedText(type.type, left)};
    if (std::ranges::find(texts, "?") == texts.end())
        for (const std::optional<TracedValue::Part>& part : parts)
            value.parts.push_back(*part);
    return value;
}

std::string partName(const Type& whole, std::uint64_t byte, const TracedType& part)
{
    if (whole.kind == Type::Kind::Array && whole.fields[0].type.size > 0) {
        const Type& element = whole.fields[0].type;
        return fmt::format("[{}]{}", byte / element.size,
                           partName(element, byte % element.size, part));
    }
    if (whole.kind == Type::Kind::Vector && part.type.kind == Type::Kind::Scalar)
        return "." +
               leavesOf(whole)
                   .at(std::min<std::uint64_t>(byte / infoOf(whole.scalar).size, whole.count - 1))
                   .name;
    if (!part.isPointer && whole.name == part.type.name && byte == 0)
        return {};
    for (const Field& field : whole.fields)
        if (field.offset <= byte && byte < field.offset + field.type.size)
            return "." + field.name + partName(field.type, byte - field.offset, part);
    return {};
}

} // namespace clyde
