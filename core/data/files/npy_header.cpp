#include "data/files/npy_header.h"

#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

constexpr std::uint64_t largestElement = 1U << 20U;

/// A string, a bare word, or a tuple, list or dict, whose keys and values then alternate.
struct PythonValue {
    std::string text;
    std::vector<PythonValue> items;
    bool isSequence = false;
};

[[noreturn]] void refuseHeader()
{
    throw Refusal("its header is damaged: save it again with numpy.save");
}

PythonValue takePythonValue(std::string_view& rest, int depth)
{
    rest = trim(rest);
    if (rest.empty() || depth > 32)
        refuseHeader();
    PythonValue value;
    const char first = rest[0];
    if (contains("([{", rest.substr(0, 1))) {
        value.isSequence = true;
        rest = trim(rest.substr(1));
        while (rest.empty() || !contains(")]}", rest.substr(0, 1))) {
            value.items.push_back(takePythonValue(rest, depth + 1));
            rest = trim(rest);
            if (rest.starts_with(',') || rest.starts_with(':'))
                rest = trim(rest.substr(1));
        }
        rest.remove_prefix(1);
        return value;
    }
    const bool isQuoted = first == '\'' || first == '"';
    const auto end = isQuoted ? rest.find(first, 1) : rest.find_first_of(",:)]} ");
    if (end == std::string_view::npos || end == 0)
        refuseHeader();
    value.text = isQuoted ? rest.substr(1, end - 1) : rest.substr(0, end);
    rest.remove_prefix(isQuoted ? end + 1 : end);
    return value;
}

std::uint64_t sizeFrom(std::string_view text)
{
    // Python 2 wrote long integers as 3L.
    const auto number = parseNumber(text.substr(0, text.find('L')));
    if (!number || !std::holds_alternative<std::uint64_t>(*number))
        refuseHeader();
    return std::get<std::uint64_t>(*number);
}

Shape shapeFrom(const PythonValue& value)
{
    if (!value.isSequence)
        return {sizeFrom(value.text)};
    Shape shape;
    for (const PythonValue& size : value.items)
        shape.push_back(sizeFrom(size.text));
    return shape;
}

Type typeFromCode(std::string_view code, std::vector<bool>& isBigEndian)
{
    const bool isBig = code.starts_with('>');
    if (!code.empty() && contains("<>|=", code.substr(0, 1)))
        code.remove_prefix(1);
    if (code.starts_with('V'))
        return {.kind = Type::Kind::Opaque, .size = sizeFrom(code.substr(1))};
    for (const ScalarInfo& info : allScalars()) {
        const bool isComplex = info.kind == 'f' && code == fmt::format("c{}", 2 * info.size);
        if (isComplex || code == fmt::format("{}{}", info.kind, info.size) ||
            (code == "b1" && info.scalar == Scalar::UChar)) {
            isBigEndian.insert(isBigEndian.end(), isComplex ? 2 : 1, isBig);
            return Type::of(info.scalar, isComplex ? 2 : 1);
        }
    }
    throw Refusal(fmt::format("its type `{}` is not a number that OpenCL has: convert it with "
                              "astype, and save it again",
                              excerpt(code)));
}

Type arrayOf(Type type, const Shape& shape, std::vector<bool>& isBigEndian, std::size_t firstLeaf)
{
    const auto copies = checkedProduct(shape);
    if (!copies || *copies == 0 || *copies > largestElement || type.size > largestElement / *copies)
        refuseHeader();
    const std::vector<bool> once(isBigEndian.begin() + static_cast<std::ptrdiff_t>(firstLeaf),
                                 isBigEndian.end());
    for (std::uint64_t i = 1; i < *copies; ++i)
        isBigEndian.insert(isBigEndian.end(), once.begin(), once.end());
    for (auto size = shape.rbegin(); size != shape.rend(); ++size)
        type = {Type::Kind::Array, type.scalar, *size, *size * type.size, "array", {{"", 0, type}}};
    return type;
}

Type typeFrom(const PythonValue& description, std::vector<bool>& isBigEndian)
{
    if (!description.isSequence)
        return typeFromCode(description.text, isBigEndian);
    Type record{.kind = Type::Kind::Struct, .size = 0, .name = "record"};
    for (const PythonValue& entry : description.items) {
        if (entry.items.size() < 2)
            refuseHeader();
        const std::size_t firstLeaf = isBigEndian.size();
        Type type = typeFrom(entry.items[1], isBigEndian);
        const Shape shape = entry.items.size() > 2 ? shapeFrom(entry.items[2]) : Shape();
        if (shape.size() > 32 || type.size == 0 || record.size > largestElement)
            refuseHeader();
        type = arrayOf(std::move(type), shape, isBigEndian, firstLeaf);
        const PythonValue& name = entry.items[0];
        const std::uint64_t offset = std::exchange(record.size, record.size + type.size);
        if (isBigEndian.size() > firstLeaf)
            record.fields.push_back(
                {name.items.empty() ? name.text : name.items.back().text, offset, std::move(type)});
    }
    return record;
}

std::string tupleText(const Shape& shape)
{
    return "(" + replaceAll(shapeText(shape), " x ", ", ") + (shape.size() == 1 ? ",)" : ")");
}

std::string descriptionOf(const Type& type)
{
    if (type.isNumeric()) {
        const ScalarInfo& info = infoOf(type.scalar);
        return fmt::format("'{}{}{}'", info.size == 1 ? '|' : '<', info.kind, info.size);
    }
    if (type.kind != Type::Kind::Struct)
        return fmt::format("'|V{}'", type.size);

    std::vector<std::string> entries;
    std::uint64_t end = 0;
    const auto padTo = [&](std::uint64_t offset) {
        if (offset > end)
            entries.push_back(fmt::format("('', '|V{}')", offset - end));
    };
    for (const Field& field : type.fields) {
        padTo(field.offset);
        end = field.offset + field.type.size;
        Shape shape;
        const Type* inner = &field.type;
        for (; inner->kind == Type::Kind::Array; inner = &inner->fields[0].type)
            shape.push_back(inner->count);
        if (inner->kind == Type::Kind::Vector) {
            // An array cannot have gaps, so in one the padding lane of three shows as a fourth.
            const std::uint64_t laneSize = infoOf(inner->scalar).size;
            if (shape.empty())
                end = field.offset + inner->count * laneSize;
            shape.push_back(shape.empty() ? inner->count : inner->size / laneSize);
        }
        entries.push_back(fmt::format("('{}', {}{})", field.name, descriptionOf(*inner),
                                      shape.empty() ? "" : ", " + tupleText(shape)));
    }
    padTo(type.size);
    return "[" + join(entries, ", ") + "]";
}

} // namespace

NpyHeader parseNpyHeader(std::string_view text)
{
    const PythonValue dict = takePythonValue(text, 0);
    const auto valueOf = [&](std::string_view key) -> const PythonValue& {
        for (std::size_t i = 0; i + 1 < dict.items.size(); i += 2)
            if (dict.items[i].text == key)
                return dict.items[i + 1];
        refuseHeader();
    };
    NpyHeader header;
    header.element = typeFrom(valueOf("descr"), header.isBigEndian);
    if (header.isBigEndian.empty())
        throw Refusal("it holds no numbers");
    header.shape = shapeFrom(valueOf("shape"));
    if (header.shape.empty())
        header.shape = {1};
    header.isFortranOrder = valueOf("fortran_order").text == "True";
    return header;
}

std::string npyHeaderText(const Array& array)
{
    Shape shape = array.shape;
    const Type* element = &array.element;
    for (; element->kind == Type::Kind::Array; element = &element->fields[0].type)
        shape.push_back(element->count);
    if (element->kind == Type::Kind::Vector)
        shape.push_back(element == &array.element ? element->count
                                                  : element->size / infoOf(element->scalar).size);
    return fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}",
                       descriptionOf(*element), tupleText(shape));
}

} // namespace clyde
