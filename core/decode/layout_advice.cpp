#include "decode/layout_advice.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// What C makes of a type if each vector is written as an array.
struct PlainLayout {
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
};

PlainLayout plainLayoutOf(const Type& type, bool isPacked)
{
    if (type.isNumeric())
        return {infoOf(type.scalar).size * type.count, isPacked ? 1 : infoOf(type.scalar).size};
    if (type.kind == Type::Kind::Opaque)
        return {type.size};
    PlainLayout whole;
    const auto pad = [&](std::uint64_t alignment) {
        whole.size = (whole.size + alignment - 1) / alignment * alignment;
    };
    for (const Field& field : type.fields) {
        const PlainLayout part = plainLayoutOf(field.type, isPacked);
        pad(part.alignment);
        whole.size += part.size * (type.kind == Type::Kind::Array ? type.count : 1);
        whole.alignment = std::max(whole.alignment, part.alignment);
    }
    pad(whole.alignment);
    return whole;
}

std::string layoutText(const Type& type)
{
    std::vector<std::string> parts;
    std::uint64_t end = 0;
    const auto addPadding = [&](std::uint64_t until) {
        if (until > end)
            parts.push_back(counted(until - end, "byte") + " of padding");
    };
    for (const Field& field : type.fields) {
        addPadding(field.offset);
        parts.push_back(fmt::format("`{} {}` at {}", field.type.name, field.name, field.offset));
        end = std::max(end, field.offset + field.type.size);
    }
    addPadding(type.size);
    return listInWords(parts, "and");
}

/// The size that the host seems to give each element; 0 if nothing tells.
std::uint64_t hostsElementSize(const Type& type, std::uint64_t bytes, const NDRange& range,
                               std::vector<std::uint64_t> counts)
{
    if (bytes % type.size == 0 && std::ranges::count(counts, bytes / type.size) > 0)
        return 0;
    counts.insert(counts.end(), {range.items(), range.global[0]});
    for (const bool isPacked : {false, true})
        if (const std::uint64_t size = plainLayoutOf(type, isPacked).size;
            size > 0 && size < type.size && bytes % size == 0 &&
            std::ranges::count(counts, bytes / size) > 0)
            return size;
    return 0;
}

} // namespace

void adviseOnLayout(Finding& finding, const Parameter& parameter, std::uint64_t bytes,
                    const NDRange& range, std::vector<std::uint64_t> counts)
{
    const Type& type = parameter.type;
    if (finding.kind != FindingKind::OutOfBounds || parameter.kind == Parameter::Kind::Image ||
        type.size == 0 ||
        finding.element.value_or(-1) < static_cast<std::int64_t>(bytes / type.size))
        return;
    const std::uint64_t hosts = hostsElementSize(type, bytes, range, std::move(counts));
    if (hosts == 0 && bytes % type.size == 0)
        return;
    finding.advice =
        hosts != 0
            ? fmt::format("`{}` has {} bytes, which is {} times {}, but the kernel's {} has {}. ",
                          parameter.name, bytes, bytes / hosts, hosts, type.name, type.size)
            : fmt::format("`{}` has {} bytes, which is no multiple of the {} of the kernel's {}. ",
                          parameter.name, bytes, type.size, type.name);
    if (type.kind == Type::Kind::Struct)
        finding.advice += fmt::format(
            "The host's struct probably differs from the kernel's, whose layout is {}. Give it the "
            "same, with types such as cl_float4.",
            layoutText(type));
    else if (type.count == 3)
        finding.advice += fmt::format("A vector of three takes the room of four: use cl_{} on the "
                                      "host, or vload3 and vstore3 in the kernel.",
                                      Type::of(type.scalar, 3).name);
    else
        finding.advice += "The host's type probably differs from the kernel's, or the size counts "
                          "elements where OpenCL takes bytes.";
}

} // namespace clyde
