#include "data/files/conform.h"

#include "data/files/buffer_target.h"
#include "model/finding.h"
#include "model/narrowing.h"
#include "model/text.h"
#include "os/system.h"

#include <algorithm>
#include <fmt/core.h>
#include <numeric>

namespace clyde {
namespace {

/// One number of the file's block, and where it goes in the buffer's.
struct Route {
    Leaf from;
    Leaf to;
    std::uint64_t position = 0;
};

/// The file and the buffer both repeat with a period: a block, whose numbers `routes` moves.
struct Routing {
    Shape shape;
    std::vector<Route> routes;
    std::uint64_t fromSize = 0;
    std::uint64_t toSize = 0;
    std::uint64_t numbersPerBlock = 1;
};

void routeByName(const FileData& data, const Field& from, const Field& to,
                 std::vector<Route>& routes)
{
    if (from.type.kind == Type::Kind::Struct && to.type.kind == Type::Kind::Struct) {
        const std::vector<std::string> names = mapped(from.type.fields, &Field::name);
        for (Field wanted : to.type.fields) {
            const auto found = std::ranges::find(from.type.fields, wanted.name, &Field::name);
            if (found == from.type.fields.end())
                throw Refusal(fmt::format("{} has no field `{}`, which {} needs; it has {}",
                                          data.path, wanted.name, to.type.name,
                                          listInWords(names, "and")));
            wanted.offset += to.offset;
            routeByName(data, {found->name, from.offset + found->offset, found->type}, wanted,
                        routes);
        }
        return;
    }
    if (from.type.kind == Type::Kind::Array && to.type.kind == Type::Kind::Array &&
        from.type.count == to.type.count) {
        const Type& fromElement = from.type.fields[0].type;
        const Type& toElement = to.type.fields[0].type;
        for (std::uint64_t i = 0; i < to.type.count; ++i)
            routeByName(data, {from.name, from.offset + i * fromElement.size, fromElement},
                        {to.name, to.offset + i * toElement.size, toElement}, routes);
        return;
    }
    const auto fromLeaves = leavesOf(from.type);
    const auto toLeaves = leavesOf(to.type);
    const bool isPadded = to.type.isNumeric() && toLeaves.size() == 3 && fromLeaves.size() == 4;
    if (fromLeaves.size() != toLeaves.size() && !isPadded)
        throw Refusal(fmt::format("the field `{}` has {} in {}, but a {} has {}", to.name,
                                  counted(fromLeaves.size(), "value"), data.path, to.type.name,
                                  toLeaves.size()));
    for (std::size_t i = 0; i < toLeaves.size(); ++i)
        routes.push_back({{from.name, from.offset + fromLeaves[i].offset, fromLeaves[i].scalar},
                          {to.name, to.offset + toLeaves[i].offset, toLeaves[i].scalar}});
}

Routing routeInOrder(const FileData& data, const Type& element)
{
    const auto from = leavesOf(data.array.element);
    const auto to = leavesOf(element);
    Routing routing{data.array.shape};
    Shape& shape = routing.shape;
    if (from.size() > 1)
        shape.push_back(from.size());

    std::uint64_t group = to.size();
    if (element.isNumeric() && group == 3 && shape.size() > 1 && shape.back() == 4 && !data.isTable)
        group = 4;
    if (shape.back() % group != 0)
        throw Refusal(fmt::format("{} has the shape {}, but a {} takes {} from its last axis",
                                  data.path, shapeText(shape), element.name,
                                  counted(group, "value")));
    shape.back() /= group;
    if (group > 1 && shape.size() > 1 && shape.back() == 1)
        shape.pop_back();

    routing.numbersPerBlock = std::lcm(from.size(), group);
    routing.fromSize = routing.numbersPerBlock / from.size() * data.array.element.size;
    routing.toSize = routing.numbersPerBlock / group * element.size;
    for (std::uint64_t i = 0; i < routing.numbersPerBlock; ++i) {
        if (i % group >= to.size())
            continue;
        Route route{from[i % from.size()], to[i % group], i};
        route.from.offset += i / from.size() * data.array.element.size;
        route.to.offset += i / group * element.size;
        routing.routes.push_back(route);
    }
    return routing;
}

/// Returns the first block whose number does not fit, or `blocks`.
template <typename From, typename To>
std::uint64_t convertRoute(const std::byte* from, std::byte* to, const Routing& routing,
                           std::uint64_t blocks, double unit)
{
    for (std::uint64_t i = 0; i < blocks; ++i) {
        const auto value = arithmetic(loadAs<From>(from + i * routing.fromSize));
        To stored{};
        if constexpr (std::is_integral_v<From> && sizeof(From) <= 4 && !std::is_integral_v<To>) {
            if (!narrow(unit != 0 ? value / unit : value, stored))
                return i;
        } else if (!narrow(value, stored)) {
            return i;
        }
        storeAs(to + i * routing.toSize, stored);
    }
    return blocks;
}

[[noreturn]] void refuseValue(const FileData& data, const Routing& routing, const Route& route,
                              std::uint64_t block)
{
    const std::uint64_t offset = block * routing.fromSize + route.from.offset;
    const std::string place = data.placeOf
                                  ? data.placeOf(block * routing.numbersPerBlock + route.position)
                                  : indexText(data.array.shape, offset / data.array.element.size) +
                                        (route.from.name.empty() ? "" : "." + route.from.name);
    const Number value = loadNumber(data.array.bytes.data() + offset, route.from.scalar);
    throw Refusal(
        fmt::format("{}, at {}: {}", data.path, place, whyNotStorable(value, route.to.scalar)));
}

} // namespace

Array conform(FileData data, const Type& element, std::uint64_t sizeLimit)
{
    const Array& source = data.array;
    Routing routing{source.shape, {}, source.element.size, element.size};
    if (source.element.kind == Type::Kind::Struct && element.kind == Type::Kind::Struct &&
        !data.isTable)
        routeByName(data, {"", 0, source.element}, {"", 0, element}, routing.routes);
    else
        routing = routeInOrder(data, element);

    const std::uint64_t size = checkedSize(routing.shape, element.size, sizeLimit);
    const auto staysInPlace = [](const Route& route) {
        return route.from.scalar == route.to.scalar && route.from.offset == route.to.offset;
    };
    if (routing.fromSize == routing.toSize && std::ranges::all_of(routing.routes, staysInPlace))
        return {element, routing.shape, std::move(data.array.bytes)};

    Array array{element, routing.shape, os::allocateForFilling(size)};
    std::uint64_t goodBlocks = size / routing.toSize;
    const Route* firstBad = nullptr;
    for (const Route& route : routing.routes) {
        const std::uint64_t done = visitScalar(route.from.scalar, [&]<typename From>(From) {
            return visitScalar(route.to.scalar, [&]<typename To>(To) {
                return convertRoute<From, To>(source.bytes.data() + route.from.offset,
                                              array.bytes.data() + route.to.offset, routing,
                                              goodBlocks, data.keepsValues ? 0 : data.unit);
            });
        });
        if (done < goodBlocks) {
            goodBlocks = done;
            firstBad = &route;
        }
    }
    if (firstBad != nullptr)
        refuseValue(data, routing, *firstBad, goodBlocks);
    return array;
}

FileData withChannels(FileData picture, std::string_view channels)
{
    const Array& source = picture.array;
    const std::uint64_t present = source.shape.size() == 3 ? source.shape[2] : 1;
    Array result{source.element, {source.shape[0], source.shape[1]}};
    if (channels.size() > 1)
        result.shape.push_back(channels.size());
    result.bytes = os::allocateForFilling(source.bytes.size() / present * channels.size());

    visitScalar(source.element.scalar, [&]<typename T>(T) {
        for (std::uint64_t pixel = 0; pixel < source.count() / present; ++pixel) {
            const auto stored = [&](std::uint64_t channel) -> double {
                return static_cast<double>(
                    arithmetic(loadAs<T>(source.at(pixel * present + channel))));
            };
            for (std::size_t i = 0; i < channels.size(); ++i) {
                double value = stored(0);
                if (channels[i] == 'a')
                    value = present % 2 == 0 ? stored(present - 1) : picture.unit;
                else if (present >= 3 && channels[i] == 'y') // the weights of ITU-R BT.601
                    value = 0.299 * stored(0) + 0.587 * stored(1) + 0.114 * stored(2);
                else if (present >= 3)
                    value = stored(std::string_view("rgb").find(channels[i]));
                storeAs(result.at(pixel * channels.size() + i),
                        static_cast<T>(std::is_integral_v<T> ? std::round(value) : value));
            }
        }
    });
    picture.array = std::move(result);
    picture.hasAddedAlpha = false;
    return picture;
}

ImageFormat defaultImageFormat(Scalar accessed, std::optional<Scalar> stored, unsigned channels)
{
    std::string_view type = accessed == Scalar::Int
                                ? "signed_int32"
                                : (accessed == Scalar::Half ? "half_float" : "float");
    const bool isUnsigned = accessed == Scalar::UInt;
    if (accessed != Scalar::Int && stored == Scalar::UChar)
        type = isUnsigned ? "unsigned_int8" : "unorm_int8";
    else if (accessed != Scalar::Int && stored == Scalar::UShort)
        type = isUnsigned ? "unsigned_int16" : "unorm_int16";
    else if (isUnsigned)
        type = "unsigned_int32";
    const std::string_view order = channels == 1 ? "r" : (channels == 2 ? "rg" : "rgba");
    return {&*std::ranges::find(allChannelOrders(), order, &ChannelOrder::name),
            &*std::ranges::find(allChannelTypes(), type, &ChannelType::name)};
}

Type visiblePixel(const ImageFormat& format)
{
    const Type stored = format.pixel();
    return format.type->unit == 0 ? stored
                                  : Type::of(Scalar::Float, static_cast<unsigned>(stored.count));
}

Array toImage(Array pixels, const ImageFormat& format)
{
    pixels.format = format;
    const Type stored = format.pixel();
    if (pixels.element == stored)
        return pixels;

    Array image{stored, pixels.shape, os::allocateForFilling(pixels.count() * stored.size), format};
    const float lowest = infoOf(stored.scalar).kind == 'i' ? -1 : 0;
    for (std::uint64_t i = 0; i < pixels.count() * stored.count; ++i) {
        const auto value = loadAs<float>(pixels.bytes.data() + i * sizeof(float));
        if (!(value >= lowest && value <= 1))
            throw Refusal(fmt::format("the pixel at {} has the value {}, but {} holds {} to 1: "
                                      "scale the values, or use the channel type `float`",
                                      indexText(pixels.shape, i / stored.count), value,
                                      format.type->name, lowest));
        storeNumber(std::nearbyint(value * format.type->unit),
                    image.bytes.data() + i * (stored.size / stored.count), stored.scalar);
    }
    return image;
}

} // namespace clyde
