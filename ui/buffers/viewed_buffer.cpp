#include "ui/buffers/viewed_buffer.h"

#include "model/launch.h"
#include "model/text.h"
#include "ui/buffers/point_scene.h"
#include "ui/style/widgets.h"

#include <cmath>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

/// A whole number in full, and any other as short as a float needs.
std::string extremeText(double value)
{
    return value == std::floor(value) && std::abs(value) < 2e19 ? toText(value)
                                                                : fmt::format("{:.5g}", value);
}

/// Width by height, as pictures are spoken of.
std::string sizeAndType(const Array& array)
{
    std::vector<std::string> sizes =
        mapped(array.shape, [](std::uint64_t size) { return std::to_string(size); });
    const std::optional<PictureLayout> layout = pictureLayoutOf(array);
    const bool endsInChannels = layout && sizes.size() == 3 && layout->width != array.shape.back();
    std::reverse(sizes.begin(), sizes.end() - (endsInChannels ? 1 : 0));
    return join(sizes, " × ") + " " + (array.format ? array.format->name() : array.element.name);
}

SharedArray originOf(const BufferReport& buffer, const std::vector<BufferReport>& all)
{
    const std::optional<PictureLayout> own = pictureLayoutOf(*buffer.before);
    if (own && !buffer.before->isZero)
        return buffer.before;
    for (const BufferReport& other : all)
        if (const auto layout = pictureLayoutOf(*other.before);
            own && layout && !other.before->isZero && layout->width == own->width &&
            layout->height == own->height)
            return other.before;
    return nullptr;
}

} // namespace

std::vector<ViewedBuffer> viewedBuffers(const std::vector<BufferReport>& buffers,
                                        const std::map<std::string, SharedArray>& earlierResults,
                                        bool isSimulation)
{
    std::vector<ViewedBuffer> viewed;
    for (const BufferReport& buffer : buffers) {
        const auto earlier = earlierResults.find(buffer.name);
        viewed.push_back({buffer, earlier != earlierResults.end() ? earlier->second : nullptr,
                          originOf(buffer, buffers), isSimulation});
    }
    return viewed;
}

std::optional<Series> seriesOf(const ViewedBuffer& buffer, BufferVersion version)
{
    using enum BufferVersion;
    const BufferReport& now = buffer.now;
    if (version == Before || version == After || version == Expected) {
        const SharedArray& array =
            version == Before ? now.before : (version == After ? now.after : now.expected);
        return array ? std::optional(Series(array)) : std::nullopt;
    }
    const SharedArray& baseline = version == ChangeFromPrevious ? buffer.previous : now.expected;
    if (!now.after || !baseline || !Series::areComparable(*now.after, *baseline))
        return std::nullopt;
    return Series(now.after, baseline);
}

bool suits(BufferView view, const ViewedBuffer& buffer)
{
    const Array& array = *buffer.now.before;
    switch (view) {
    case BufferView::Arrows:
        return pictureLayoutOf(array).value_or(PictureLayout()).channels > 1;
    case BufferView::Points:
        return coordinatesOf(array).size() > 1;
    case BufferView::Wipe:
        return buffer.origin && buffer.now.isOutput;
    case BufferView::OverFrames:
        return buffer.isInSimulation && buffer.now.isOutput;
    default:
        return true;
    }
}

BufferView usualViewOf(const ViewedBuffer& buffer, const std::string& name)
{
    const auto named = std::ranges::find(viewNames(), name);
    if (const auto view = static_cast<BufferView>(named - viewNames().begin());
        named != viewNames().end() && suits(view, buffer))
        return view;
    const auto layout = pictureLayoutOf(*buffer.now.before);
    if (layout && std::min(layout->width, layout->height) >= 16)
        return BufferView::Picture;
    // Numbers that change sixty times a second cannot be read.
    return buffer.isInSimulation && buffer.now.before->count() > 32 ? BufferView::Plot
                                                                    : BufferView::Table;
}

QString summaryText(const Series& series, const Summary* summary)
{
    std::vector<std::string> parts{sizeAndType(series.array())};
    if (summary == nullptr)
        return toQt(parts[0]);
    // What is wrong comes first, since a narrow viewer cuts the end off.
    for (const auto& [count, what] :
         {std::pair(summary->nans, "NaN"), {summary->infinities, "infinite"}})
        if (count > 0)
            parts.push_back(fmt::format("{} {}", what, count));
    if (series.isDifference())
        parts.push_back(fmt::format("{} differ", summary->nonZero));
    parts.push_back(summary->finite == 0
                        ? "no finite value"
                        : fmt::format("min {}  max {}  mean {:.5g}", extremeText(summary->minimum),
                                      extremeText(summary->maximum), summary->mean));
    return toQt(join(parts, "  "));
}

} // namespace clyde::ui
