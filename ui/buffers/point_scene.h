#pragma once

#include "data/compare/series.h"
#include "ui/buffers/scene.h"

#include <QStringList>

namespace clyde::ui {

/// What can be a point's x or y: the lanes or fields of an element, or the columns of an n by 2, 3
/// or 4 buffer. Fewer than two if the buffer holds no points.
QStringList coordinatesOf(const Array& array);

/// A buffer's elements as points of light, with y upwards.
class PointScene : public Scene {
public:
    /// `x` and `y` count among `coordinatesOf`.
    PointScene(const Series& series, std::size_t x, std::size_t y);

    /// A square around nearly all of the points, so that a few strays do not shrink the rest.
    QRectF usualExtent() const;
    void setExtent(const QRectF& extent) { extent_ = extent; }

    QSizeF size() const override;
    void paint(QPainter& painter, const QTransform& toWidget, const QRectF& seen) const override;
    std::optional<Choice> choiceAt(const QPoint& pixel) const override;
    QPointF placeInData(const QPointF& at) const override;

private:
    QTransform fromData() const;

    std::vector<QPointF> points_;
    /// Of a buffer too large to draw, only every so many points are taken.
    std::uint64_t step_ = 1;
    std::uint64_t elementsPerPoint_ = 1;
    QRectF extent_{-1, -1, 2, 2};
};

} // namespace clyde::ui
