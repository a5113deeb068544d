#include "data/arguments/value_spec.h"

#include "model/finding.h"
#include "model/image_format.h"
#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

int nestingChange(char c)
{
    return static_cast<int>(c == '(' || c == '[' || c == '{') -
           static_cast<int>(c == ')' || c == ']' || c == '}');
}

std::optional<std::string_view> listInside(std::string_view text)
{
    for (const char open : {'{', '['})
        if (const auto inside = enclosedBy(text, open))
            return inside;
    const auto inside = enclosedBy(text, '(');
    return inside && splitItems(*inside).size() > 1 ? inside : std::nullopt;
}

void writeScalar(std::string_view text, Scalar scalar, const Scope& scope, std::byte* at)
{
    const Number number =
        evaluate(text, scope, isFloating(scalar) ? Division::Real : Division::Whole);
    if (!storeNumber(number, at, scalar))
        throw Refusal(whyNotStorable(number, scalar));
}

void writeBytes(std::string_view hex, const Type& type, std::byte* at)
{
    if (hex.size() != 2 * type.size ||
        hex.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
        throw Refusal(
            fmt::format("`bytes` takes {} hexadecimal digits for a {}", 2 * type.size, type.name));
    for (std::size_t i = 0; i < type.size; ++i)
        at[i] = static_cast<std::byte>(std::stoi(std::string(hex.substr(2 * i, 2)), nullptr, 16));
}

struct SamplerWord {
    std::string name;
    unsigned mask;
    unsigned value;
};

const std::vector<SamplerWord>& samplerWords()
{
    using namespace sampler;
    static const std::vector<SamplerWord> words{
        {"normalized", normalized, normalized},
        {"unnormalized", normalized, 0},
        {"none", addressMask, addressNone},
        {"clamp_to_edge", addressMask, clampToEdge},
        {"clamp", addressMask, clamp},
        {"repeat", addressMask, repeat},
        {"mirrored_repeat", addressMask, mirroredRepeat},
        {"nearest", nearest | linear, nearest},
        {"linear", nearest | linear, linear},
    };
    return words;
}

void writeFields(const std::vector<std::string_view>& items, const Type& type, const Scope& scope,
                 std::byte* at)
{
    std::vector<std::string> names;
    names.reserve(type.fields.size());
    for (const Field& field : type.fields)
        names.push_back(field.name);

    std::size_t next = 0;
    for (std::string_view item : items) {
        const auto equals = item.find('=');
        std::string_view name = trim(item.substr(0, equals));
        if (name.starts_with('.'))
            name.remove_prefix(1);
        if (equals != std::string_view::npos && isIdentifier(name)) {
            next = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
            if (next == names.size())
                throw Refusal(fmt::format("{} has no field `{}`. {}", type.name, name,
                                          suggestName(name, names)));
            item.remove_prefix(equals + 1);
        } else if (next == names.size()) {
            throw Refusal(fmt::format("{} has {}, but more values are given", type.name,
                                      counted(names.size(), "field")));
        }
        const Field& field = type.fields[next++];
        writeValue(item, field.type, scope, at + field.offset);
    }
}

} // namespace

std::vector<std::string_view> splitItems(std::string_view text)
{
    std::vector<std::string_view> items;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        depth += nestingChange(text[i]);
        if (depth == 0 && text[i] == ',') {
            items.push_back(trim(text.substr(start, i - start)));
            start = i + 1;
        }
    }
    if (!trim(text.substr(start)).empty())
        items.push_back(trim(text.substr(start)));
    return items;
}

std::optional<std::string_view> enclosedBy(std::string_view text, char open)
{
    text = trim(text);
    const char close = open == '(' ? ')' : (open == '[' ? ']' : '}');
    if (!text.starts_with(open) || !text.ends_with(close))
        return std::nullopt;
    int depth = 0;
    for (const char c : text.substr(0, text.size() - 1)) {
        depth += nestingChange(c);
        if (depth == 0)
            return std::nullopt;
    }
    return text.substr(1, text.size() - 2);
}

bool isCompound(std::string_view text)
{
    return listInside(text).has_value();
}

void writeValue(std::string_view text, const Type& type, const Scope& scope, std::byte* at)
{
    if (const auto hex =
            trim(text).starts_with("bytes") ? enclosedBy(trim(text).substr(5), '(') : std::nullopt)
        return writeBytes(trim(*hex), type, at);
    const auto inside = listInside(text);
    if (!inside) {
        for (const Leaf& leaf : leavesOf(type))
            writeScalar(text, leaf.scalar, scope, at + leaf.offset);
        return;
    }
    const auto items = splitItems(*inside);
    if (type.kind == Type::Kind::Struct)
        return writeFields(items, type, scope, at);
    if (type.kind == Type::Kind::Scalar || type.kind == Type::Kind::Opaque)
        throw Refusal(
            fmt::format("`{}` is a list, but a {} is one number", excerpt(text), type.name));

    const bool isVector = type.kind == Type::Kind::Vector;
    if (isVector ? items.size() != type.count : items.size() > type.count)
        throw Refusal(fmt::format("`{}` has {}, but a {} has {}", excerpt(text),
                                  counted(items.size(), "value"), type.name, type.count));
    const Type element = isVector ? Type::of(type.scalar) : type.fields.front().type;
    for (std::size_t i = 0; i < items.size(); ++i)
        writeValue(items[i], element, scope, at + i * element.size);
}

unsigned parseSampler(std::string_view text)
{
    using namespace sampler;
    const std::vector<SamplerWord>& words = samplerWords();
    text = trim(text);
    const auto inside =
        text.starts_with("sampler") ? enclosedBy(text.substr(7), '(') : std::nullopt;
    if (!inside)
        throw Refusal(fmt::format("`{}` is not a sampler. Write one as sampler(normalized, repeat, "
                                  "linear)",
                                  excerpt(text)));

    const std::vector<std::string> names = mapped(words, &SamplerWord::name);
    unsigned flags = clampToEdge | nearest;
    for (const std::string_view item : splitItems(*inside)) {
        const auto word = std::ranges::find(words, lowercase(item), &SamplerWord::name);
        if (word == words.end())
            throw Refusal(
                fmt::format("a sampler has no setting `{}`. {}", item, suggestName(item, names)));
        flags = (flags & ~word->mask) | word->value;
    }
    if ((flags & addressMask) >= repeat && (flags & normalized) == 0)
        throw Refusal("a sampler that repeats needs normalized coordinates: add `normalized`");
    return flags;
}

std::vector<std::string> samplerSettings(unsigned flags)
{
    std::vector<std::string> settings;
    for (const SamplerWord& word : samplerWords())
        if ((flags & word.mask) == word.value)
            settings.push_back(word.name);
    return settings;
}

std::string exactValueText(std::span<const std::byte> bytes, const Type& type)
{
    std::string text = valueText(bytes.data(), type);
    std::vector<std::byte> again(bytes.begin(), bytes.end());
    try {
        writeValue(
            text, type, [](const std::string& name) -> Number { throw Refusal(name); },
            again.data());
        if (std::ranges::equal(again, bytes))
            return text;
    } catch (const Refusal&) {
        // It holds what has no text, such as a pointer.
    }
    text.clear();
    for (const std::byte byte : bytes)
        text += fmt::format("{:02x}", static_cast<unsigned>(byte));
    return "bytes(" + text + ")";
}

} // namespace clyde
