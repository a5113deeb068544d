#include "data/arguments/buffer_spec.h"

#include "data/arguments/generate.h"
#include "data/arguments/value_spec.h"
#include "data/files/conform.h"
#include "data/files/data_file.h"
#include "model/finding.h"
#include "model/text.h"
#include "os/files.h"

#include <algorithm>
#include <fmt/core.h>

namespace clyde {
namespace {

/// FNV-1a: unlike std::hash, the same on every machine.
std::uint64_t seedFromName(std::string_view name)
{
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char c : name)
        hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
    return hash;
}

template <typename Row>
const Row* rowNamed(const std::vector<Row>& table, const std::string& word, std::string_view what)
{
    std::string name = lowercase(word);
    if (name.starts_with("cl_"))
        name.erase(0, 3);
    std::vector<std::string> names;
    for (const Row& row : table) {
        if (row.name == name)
            return &row;
        names.emplace_back(row.name);
    }
    throw Refusal(fmt::format("there is no {} `{}`. {}", what, word, suggestName(name, names)));
}

/// Takes " as rgba unorm_int8" off the end of `text`.
std::optional<ImageFormat> takeFormat(std::string_view& text)
{
    const auto at = text.rfind(" as ");
    if (at == std::string_view::npos || contains(text.substr(at), "."))
        return std::nullopt;
    const auto words = splitWords(text.substr(at + 4));
    if (words.size() != 2)
        throw Refusal("after `as` come a channel order and a channel type, such as `as rgba "
                      "unorm_int8`");
    text = trim(text.substr(0, at));
    return ImageFormat{rowNamed(allChannelOrders(), words[0], "channel order"),
                       rowNamed(allChannelTypes(), words[1], "channel type")};
}

/// The type in which a SPEC's values are written: for an image, as the kernel sees them.
Type writtenType(const BufferTarget& target)
{
    return target.format ? visiblePixel(*target.format) : target.element;
}

/// Where the path ends in "data.csv:price". A path may hold colons, so the file's ending decides.
std::size_t pathLength(std::string_view text)
{
    const std::string lower = lowercase(text);
    std::size_t length = text.size();
    for (const std::string_view ending :
         {".csv:", ".tsv:", ".txt:", ".png:", ".jpg:", ".jpeg:", ".tif:", ".tiff:", ".exr:",
          ".npy:", ".npz:", ".bin:", ".raw:"})
        if (const auto at = lower.find(ending); at != std::string::npos)
            length = std::min(length, at + ending.size() - 1);
    return length;
}

Shape parseShape(std::string_view inside, const Scope& scope)
{
    Shape shape;
    for (const std::string_view item : splitItems(inside))
        shape.push_back(evaluateSize(item, scope));
    if (shape.empty())
        throw Refusal("the size is missing: write it between the brackets, as in zeros[1024]");
    return shape;
}

/// Collects the items of a list; nested lists add to the shape, down to the element's own.
void collectItems(std::string_view inside, const Type& element, std::size_t depth, Shape& shape,
                  std::vector<std::string_view>& found)
{
    const auto items = splitItems(inside);
    if (depth == shape.size() && found.empty() && depth < 8)
        shape.push_back(items.size());
    if (depth >= shape.size() || shape[depth] != items.size())
        throw Refusal("the rows of the list differ in length or in depth");
    for (const std::string_view item : items) {
        const auto row = enclosedBy(item, '[');
        const bool isElement = row && element.kind != Type::Kind::Scalar &&
                               std::ranges::none_of(splitItems(*row), isCompound);
        if (row && !isElement)
            collectItems(*row, element, depth + 1, shape, found);
        else if (depth + 1 == shape.size())
            found.push_back(item);
        else
            throw Refusal("the rows of the list differ in length or in depth");
    }
}

void parseList(std::string_view inside, const Scope& scope, BufferSpec& spec)
{
    const Type element = writtenType(spec.target);
    std::vector<std::string_view> items;
    collectItems(inside, element, 0, spec.shape, items);

    const std::vector<Leaf> leaves = leavesOf(element);
    const bool isFlat = leaves.size() > 1 && std::ranges::none_of(items, isCompound);
    if (isFlat && spec.shape.back() % leaves.size() != 0)
        throw Refusal(fmt::format("the list has {}, which is not a multiple of the {} in a {}",
                                  counted(items.size(), "value"), leaves.size(), element.name));
    if (isFlat)
        spec.shape.back() /= leaves.size();
    spec.values.resize(checkedSize(spec.shape, element.size, spec.target.sizeLimit));
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!isFlat) {
            writeValue(items[i], element, scope, &spec.values[i * element.size]);
            continue;
        }
        const Leaf& leaf = leaves[i % leaves.size()];
        writeValue(items[i], Type::of(leaf.scalar), scope,
                   &spec.values[i / leaves.size() * element.size + leaf.offset]);
    }
}

void parseRandom(std::string_view arguments, const Scope& scope, BufferSpec& spec)
{
    const auto items = splitItems(arguments);
    if (items.size() != 2 && items.size() != 3)
        throw Refusal("`random` takes a low and a high value, as in random(0, 1)[1024]");
    const Type element = writtenType(spec.target);
    const Division division =
        element.isNumeric() && !isFloating(element.scalar) ? Division::Whole : Division::Real;
    spec.low = evaluate(items[0], scope, division);
    spec.high = evaluate(items[1], scope, division);
    spec.seed = items.size() == 3 ? evaluateSize(items[2], scope) : seedFromName(spec.target.name);
}

void parseFormulas(std::string_view arguments, const Scope& scope, BufferSpec& spec)
{
    const auto items = splitItems(arguments);
    const Type element = writtenType(spec.target);
    const std::vector<Leaf> leaves = leavesOf(element);
    if (items.empty())
        throw Refusal("`formula` takes an expression of `i`, or of `x`, `y` and `z`, as in "
                      "formula(hypot(x - 32, y - 32) < 10)[64, 64]");
    if (items.size() != 1 && items.size() != leaves.size())
        throw Refusal(fmt::format("`formula` has {} expressions, but a {} holds {}", items.size(),
                                  element.name, counted(leaves.size(), "number")));
    for (std::size_t i = 0; i < leaves.size(); ++i)
        spec.formulas.emplace_back(items[i % items.size()], scope,
                                   isFloating(leaves[i].scalar) ? Division::Real : Division::Whole,
                                   indexNames);
}

void parseGenerator(std::string_view text, const Scope& scope, BufferSpec& spec)
{
    const auto nameSize = std::ranges::find_if_not(text, isIdentifierCharacter) - text.begin();
    const std::string name(text.substr(0, static_cast<std::size_t>(nameSize)));
    const std::vector<std::string> names{"zeros", "unset", "fill", "iota", "random", "formula"};
    if (name == "local")
        throw Refusal("`local[N]` is for a __local parameter; use zeros[N] for this one");
    if (!isIdentifier(name) || !nearestName(name, names))
        throw Refusal(
            fmt::format("`{}` is not a buffer. Write zeros[N], unset[N], fill(V)[N], iota[N], "
                        "random(LO, HI)[N], formula(EXPR)[N], [1, 2, 3] or @file",
                        excerpt(text)));
    if (std::ranges::find(names, name) == names.end())
        throw Refusal(fmt::format("there is no `{}`. {}", name, suggestName(name, names)));

    const auto bracket = text.rfind('[');
    const auto size =
        bracket == std::string_view::npos ? std::nullopt : enclosedBy(text.substr(bracket), '[');
    if (!size)
        throw Refusal(fmt::format("`{0}` needs a size at its end, as in {0}[1024]", excerpt(text)));
    spec.shape = parseShape(*size, scope);
    const std::string_view between = trim(text.substr(name.size(), bracket - name.size()));
    const auto arguments = enclosedBy(between, '(');

    spec.isUnset = name == "unset";
    if (name == "zeros" || name == "iota" || spec.isUnset) {
        if (!between.empty())
            throw Refusal(fmt::format("`{0}` takes only a size, as in {0}[1024]", name));
        spec.kind = name == "iota" ? BufferSpec::Kind::Iota : BufferSpec::Kind::Zeros;
    } else if (name == "random") {
        spec.kind = BufferSpec::Kind::Random;
        parseRandom(arguments.value_or(""), scope, spec);
    } else if (name == "formula") {
        spec.kind = BufferSpec::Kind::Formula;
        parseFormulas(arguments.value_or(""), scope, spec);
    } else if (!arguments || trim(*arguments).empty()) {
        throw Refusal("`fill` takes a value, as in fill(1.5)[1024]");
    } else {
        spec.kind = BufferSpec::Kind::Fill;
        const Type element = writtenType(spec.target);
        spec.values.resize(element.size);
        writeValue(splitItems(*arguments).size() > 1 ? between : *arguments, element, scope,
                   spec.values.data());
    }
}

void checkImageShape(const Shape& shape, const BufferTarget& target)
{
    const unsigned axes = target.imageDimensions;
    if (axes == 0 || shape.size() == axes)
        return;
    std::vector<std::string> wanted{"depth", "height", "width"};
    wanted.erase(wanted.begin(), wanted.end() - axes);
    if (target.imageKind == ImageKind::Array)
        wanted[0] = "layers";
    throw Refusal(fmt::format("an {}_t has the shape [{}], but this has {}",
                              imageTypeName(target.imageKind, axes), join(wanted, ", "),
                              shapeText(shape)));
}

} // namespace

std::string BufferSpec::key() const
{
    std::string layout;
    for (const Leaf& leaf : leavesOf(target.element))
        layout += fmt::format("{}@{}:{},", leaf.name, leaf.offset, infoOf(leaf.scalar).name);
    layout += join(mapped(formulas, &Formula::key), ";");
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size());
    return fmt::format(
        "{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}", static_cast<int>(kind), layout, target.element.size,
        target.imageDimensions, target.format ? target.format->name() : "", shapeText(shape),
        toText(low), toText(high), lent ? lent->serial : seed,
        kind == Kind::File ? path + os::fileStamp(path) : "", join(selectors, ":"), bytes);
}

BufferSpec parseBufferSpec(std::string_view text, BufferTarget target, const Scope& scope)
{
    takeAccess(text);
    if (const auto format = takeFormat(text)) {
        if (target.imageDimensions == 0)
            throw Refusal("`as` gives an image its format, but this is a buffer");
        target.format = format;
    }
    BufferSpec spec{.target = std::move(target)};
    if (text.starts_with('@')) {
        text.remove_prefix(1);
        spec.kind = BufferSpec::Kind::File;
        spec.path = text.substr(0, pathLength(text));
        if (spec.path.size() < text.size())
            spec.selectors = split(text.substr(spec.path.size() + 1), ':');
        return spec;
    }

    if (spec.target.imageDimensions > 0 && !spec.target.format)
        spec.target.format = defaultImageFormat(spec.target.element.scalar, std::nullopt, 4);
    if (const auto list = enclosedBy(text, '[')) {
        spec.kind = BufferSpec::Kind::List;
        parseList(*list, scope, spec);
    } else if (text.starts_with('[')) {
        throw Refusal("the list's `[` has no `]` at the end");
    } else {
        parseGenerator(text, scope, spec);
    }
    checkImageShape(spec.shape, spec.target);
    checkedSize(spec.shape,
                spec.target.format ? spec.target.format->pixel().size : spec.target.element.size,
                spec.target.sizeLimit);
    return spec;
}

Array makeArray(const BufferSpec& spec)
{
    const BufferTarget& target = spec.target;
    if (spec.kind == BufferSpec::Kind::File) {
        Array array = spec.lent ? loadLentArray(spec.path, *spec.lent, target)
                                : loadDataFile(spec.path, spec.selectors, target);
        checkImageShape(array.shape, target);
        return array;
    }
    if (!target.format)
        return generate(spec, target.element);
    const bool isZero = spec.kind == BufferSpec::Kind::Zeros;
    return toImage(generate(spec, isZero ? target.format->pixel() : writtenType(target)),
                   *target.format);
}

std::string_view accessSuffix(BufferAccess access)
{
    if (access == BufferAccess::ReadWrite)
        return "";
    return access == BufferAccess::ReadOnly ? " read_only" : " write_only";
}

BufferAccess takeAccess(std::string_view& text)
{
    text = trim(text);
    for (const BufferAccess access : {BufferAccess::ReadOnly, BufferAccess::WriteOnly}) {
        if (text.ends_with(accessSuffix(access))) {
            text = trim(text.substr(0, text.size() - accessSuffix(access).size()));
            return access;
        }
    }
    return BufferAccess::ReadWrite;
}

std::uint64_t parseLocalSpec(std::string_view text, std::uint64_t elementSize, const Scope& scope)
{
    text = trim(text);
    const auto size = text.starts_with("local") ? enclosedBy(text.substr(5), '[') : std::nullopt;
    if (!size)
        throw Refusal(fmt::format("__local memory has a size and no contents: write local[N], not "
                                  "`{}`",
                                  excerpt(text)));
    constexpr std::string_view unit = " bytes";
    const std::string_view count = trim(*size);
    // After an operator, `bytes` is a variable.
    const std::string_view number = trim(count.substr(0, count.rfind(unit)));
    const bool isBytes =
        count.ends_with(unit) && (isIdentifierCharacter(number.back()) || number.back() == ')');
    return checkedSize(parseShape(isBytes ? number : count, scope), isBytes ? 1 : elementSize,
                       UINT64_MAX);
}

std::string withPathChanged(std::string_view text,
                            const std::function<std::string(const std::string&)>& change)
{
    text = trim(text);
    if (!text.starts_with('@'))
        return std::string(text);
    std::string_view withoutAccess = text;
    takeAccess(withoutAccess);
    std::size_t end = pathLength(withoutAccess);
    if (const auto as = text.rfind(" as "); as < end && !contains(text.substr(as), "."))
        end = as;
    return "@" + change(std::string(text.substr(1, end - 1))) + std::string(text.substr(end));
}

} // namespace clyde
