#pragma once

#include "ui/buffers/choice.h"

#include <QRectF>
#include <optional>

class QPainter;
class QTransform;

namespace clyde::ui {

/// What a canvas shows of a buffer, on a grid of pixels of its own.
class Scene {
public:
    Scene() = default;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    virtual ~Scene() = default;

    virtual QSizeF size() const = 0;
    /// Only `seen` need be drawn, which is in its own pixels.
    virtual void paint(QPainter& painter, const QTransform& toWidget, const QRectF& seen) const = 0;
    virtual std::optional<Choice> choiceAt(const QPoint& pixel) const = 0;
    /// That place in the terms of the data, as a pointer control gives it to a kernel.
    virtual QPointF placeInData(const QPointF& at) const { return at; }
};

} // namespace clyde::ui
