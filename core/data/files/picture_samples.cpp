#include "data/files/picture_samples.h"

#include "data/compare/series.h"
#include "model/finding.h"
#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace clyde {
namespace {

/// Calls `store` with each sample's place, and the element and the leaf that it comes from.
template <typename Store>
Array samplesAs(Scalar scalar, const std::string& name, const Array& array, const Store& store)
{
    const auto layout = pictureLayoutOf(array);
    if (!layout)
        throw Refusal(fmt::format("`{}` is {} of {}, which is no picture: give it a shape, as in "
                                  "zeros[height, width], with up to four channels",
                                  name, shapeText(array.shape), array.element.name));
    const std::vector<Leaf> leaves = leavesOf(array.element);
    const std::uint64_t count = layout->width * layout->height * layout->channels;
    Array samples{Type::of(scalar),
                  {layout->height, layout->width, layout->channels},
                  Bytes(count * infoOf(scalar).size)};
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint64_t from =
            i - i % layout->channels + layout->stored.at(i % layout->channels);
        store(samples.at(i), from / leaves.size(), leaves[from % leaves.size()]);
    }
    return samples;
}

} // namespace

Array exactSamples(const std::string& name, const Array& array)
{
    const unsigned size = infoOf(array.element.scalar).size;
    return samplesAs(array.element.scalar, name, array,
                     [&](std::byte* to, std::uint64_t element, const Leaf& leaf) {
                         std::memcpy(to, array.at(element) + leaf.offset, size);
                     });
}

Array displaySamples(const std::string& name, const Array& array, std::string_view format,
                     bool isWide)
{
    const double top = isWide ? 65535 : 255;
    const auto store = [&](std::byte* to, std::uint64_t element, const Leaf& leaf) {
        double value = toDouble(array.number(element, leaf));
        if (isFloating(array.element.scalar))
            value = std::isnan(value) ? 0 : std::round(std::clamp(value, 0.0, 1.0) * top);
        else if (value < 0 || value > top)
            throw Refusal(fmt::format("{}{} is {}, but a {} file holds 0 to {} of a {}: save it "
                                      "as .npy or .tif",
                                      name, indexText(array.shape, element), value, format, top,
                                      array.element.name));
        if (isWide)
            storeAs(to, static_cast<std::uint16_t>(value));
        else
            storeAs(to, static_cast<std::uint8_t>(value));
    };
    return samplesAs(isWide ? Scalar::UShort : Scalar::UChar, name, array, store);
}

} // namespace clyde
