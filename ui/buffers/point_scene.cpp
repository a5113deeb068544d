#include "ui/buffers/point_scene.h"

#include "ui/style/widgets.h"

#include <QPainter>
#include <cmath>

namespace clyde::ui {
namespace {

constexpr double gridSide = 1024;
constexpr std::uint64_t mostPoints = 250'000;

/// Makes a pixel brighter, as one more light would.
void lighten(QRgb& pixel, double weight)
{
    const auto part = [weight](int old, double light) {
        return old + static_cast<int>((255 - old) * light * weight);
    };
    pixel = qRgb(part(qRed(pixel), 0.9), part(qGreen(pixel), 0.7), part(qBlue(pixel), 0.35));
}

} // namespace

QStringList coordinatesOf(const Array& array)
{
    QStringList names;
    if (leafCount(array.element) > 1) {
        for (const Leaf& leaf : leavesOf(array.element))
            if (names.size() < 64)
                names << toQt(leaf.name);
    } else if (array.shape.size() == 2 && array.shape[1] <= 4) {
        names = QStringList{"x", "y", "z", "w"}.first(static_cast<qsizetype>(array.shape[1]));
    }
    return names;
}

PointScene::PointScene(const Series& series, std::size_t x, std::size_t y)
    : elementsPerPoint_(series.leaves().size() > 1 ? 1 : series.array().shape.back())
{
    const std::uint64_t count = series.array().count() / elementsPerPoint_;
    step_ = count / (mostPoints + 1) + 1;
    points_.resize((count + step_ - 1) / step_);
    for (std::uint64_t element = 0; QPointF & point : points_) {
        for (const auto& [coordinate, value] : {std::pair(x, &point.rx()), {y, &point.ry()}})
            series.read(elementsPerPoint_ > 1 ? 0 : coordinate,
                        element + (elementsPerPoint_ > 1 ? coordinate : 0), {value, 1});
        element += step_ * elementsPerPoint_;
    }
}

QRectF PointScene::usualExtent() const
{
    std::array<std::pair<double, double>, 2> ends{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        std::vector<double> values;
        for (std::size_t i = 0; i < points_.size(); i += points_.size() / 4096 + 1)
            if (const double value = axis == 0 ? points_[i].x() : points_[i].y();
                std::abs(value) < 1e300)
                values.push_back(value);
        std::ranges::sort(values);
        if (!values.empty())
            ends.at(axis) = {values[values.size() / 200],
                             values[values.size() - 1 - values.size() / 200]};
    }
    const double widest = std::max(ends[0].second - ends[0].first, ends[1].second - ends[1].first);
    QRectF extent({}, QSizeF(1, 1) * (widest > 0 ? 1.25 * widest : 2));
    extent.moveCenter({std::midpoint(ends[0].first, ends[0].second),
                       std::midpoint(ends[1].first, ends[1].second)});
    return extent;
}

QSizeF PointScene::size() const
{
    return {gridSide, gridSide};
}

QTransform PointScene::fromData() const
{
    return QTransform::fromScale(gridSide / extent_.width(), -gridSide / extent_.height())
        .translate(-extent_.left(), -extent_.bottom());
}

QPointF PointScene::placeInData(const QPointF& at) const
{
    return {extent_.left() + at.x() / gridSide * extent_.width(),
            extent_.bottom() - at.y() / gridSide * extent_.height()};
}

void PointScene::paint(QPainter& painter, const QTransform& toWidget, const QRectF& /*seen*/) const
{
    // It fills the canvas, since points leave their extent.
    QImage image(painter.window().size(), QImage::Format_RGB32);
    image.fill(qRgb(12, 14, 30));
    const QTransform toImage = fromData() * toWidget;
    const double radius = std::clamp(60 / std::sqrt(static_cast<double>(points_.size())), 1.0, 3.5);
    const double brightness = std::clamp(30'000.0 / static_cast<double>(points_.size()), 0.25, 1.0);
    const QRectF inside = QRectF(image.rect()).adjusted(radius, radius, -radius - 1, -radius - 1);
    for (const QPointF& point : points_) {
        const QPointF at = toImage.map(point);
        if (!(at.x() >= inside.left() && at.x() <= inside.right() && at.y() >= inside.top() &&
              at.y() <= inside.bottom()))
            continue;
        for (int y = static_cast<int>(std::ceil(at.y() - radius)); y < at.y() + radius; ++y) {
            auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
            for (int x = static_cast<int>(std::ceil(at.x() - radius)); x < at.x() + radius; ++x) {
                const QPointF apart = at - QPoint(x, y);
                const double distance = std::sqrt(QPointF::dotProduct(apart, apart));
                lighten(row[x], brightness * std::clamp(radius - distance, 0.0, 1.0));
            }
        }
    }
    painter.drawImage(0, 0, image);
}

std::optional<Choice> PointScene::choiceAt(const QPoint& pixel) const
{
    const QPointF wanted = placeInData(QPointF(pixel) + QPointF(0.5, 0.5));
    std::optional<std::size_t> nearest;
    double least = extent_.width() / 25;
    for (std::size_t i = 0; i < points_.size(); ++i)
        if (const double distance = (points_[i] - wanted).manhattanLength(); distance < least)
            std::tie(nearest, least) = std::pair(i, distance);
    if (!nearest)
        return std::nullopt;
    const QPointF& point = points_[*nearest];
    return Choice{*nearest * step_ * elementsPerPoint_, elementsPerPoint_,
                  QString("[%1]: %2, %3").arg(*nearest * step_).arg(point.x()).arg(point.y())};
}

} // namespace clyde::ui
