#include "model/type.h"

#include <fmt/core.h>
#include <tuple>

namespace clyde {
namespace {

std::string memberName(const std::string& owner, std::string_view member)
{
    return owner.empty() || member.empty() ? owner + std::string(member)
                                           : fmt::format("{}.{}", owner, member);
}

void collectLeaves(const Type& type, const std::string& name, std::uint64_t offset,
                   std::vector<Leaf>& leaves)
{
    switch (type.kind) {
    case Type::Kind::Scalar:
        leaves.push_back({name, offset, type.scalar});
        break;
    case Type::Kind::Vector:
        for (std::uint64_t lane = 0; lane < type.count; ++lane) {
            const std::string laneName =
                type.count <= 4 ? std::string(1, "xyzw"[lane]) : fmt::format("s{:x}", lane);
            leaves.push_back({memberName(name, laneName), offset + lane * infoOf(type.scalar).size,
                              type.scalar});
        }
        break;
    case Type::Kind::Array:
        for (std::uint64_t i = 0; i < type.count; ++i) {
            const Type& element = type.fields.front().type;
            collectLeaves(element, fmt::format("{}[{}]", name, i), offset + i * element.size,
                          leaves);
        }
        break;
    case Type::Kind::Struct:
        for (const Field& field : type.fields)
            collectLeaves(field.type, memberName(name, field.name), offset + field.offset, leaves);
        break;
    case Type::Kind::Opaque:
        break;
    }
}

} // namespace

const std::vector<ScalarInfo>& allScalars()
{
    static const std::vector<ScalarInfo> table{
        {Scalar::Char, "char", 1, 'i'},     {Scalar::UChar, "uchar", 1, 'u'},
        {Scalar::Short, "short", 2, 'i'},   {Scalar::UShort, "ushort", 2, 'u'},
        {Scalar::Int, "int", 4, 'i'},       {Scalar::UInt, "uint", 4, 'u'},
        {Scalar::Long, "long", 8, 'i'},     {Scalar::ULong, "ulong", 8, 'u'},
        {Scalar::Half, "half", 2, 'f'},     {Scalar::Float, "float", 4, 'f'},
        {Scalar::Double, "double", 8, 'f'},
    };
    return table;
}

const ScalarInfo& infoOf(Scalar scalar)
{
    return allScalars().at(static_cast<std::size_t>(scalar));
}

bool isFloating(Scalar scalar)
{
    return infoOf(scalar).kind == 'f';
}

Type Type::of(Scalar scalar, unsigned lanes)
{
    const ScalarInfo& info = infoOf(scalar);
    if (lanes == 1)
        return {.scalar = scalar, .size = info.size, .name = std::string(info.name)};
    return {.kind = Kind::Vector,
            .scalar = scalar,
            .count = lanes,
            .size = std::uint64_t{info.size} * (lanes == 3 ? 4 : lanes),
            .name = fmt::format("{}{}", info.name, lanes)};
}

// Written out, since Clang 16 recurses without end on the defaulted one.
bool Type::operator==(const Type& other) const
{
    return std::tie(kind, scalar, count, size, name, fields) ==
           std::tie(other.kind, other.scalar, other.count, other.size, other.name, other.fields);
}

std::vector<Leaf> leavesOf(const Type& type)
{
    std::vector<Leaf> leaves;
    collectLeaves(type, "", 0, leaves);
    return leaves;
}

std::uint64_t leafCount(const Type& type)
{
    std::uint64_t count = type.isNumeric() ? 1 : 0;
    for (const Field& field : type.fields)
        count += leafCount(field.type);
    return type.kind == Type::Kind::Struct ? count : count * type.count;
}

} // namespace clyde
