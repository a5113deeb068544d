#pragma once

#include "data/compare/series.h"

#include <QWidget>

namespace clyde::ui {

/// How numbers become colours.
struct Picture {
    Series series;
    PictureLayout layout;
    /// How many of the buffer's numbers one pixel has; `layout.stored` picks among them.
    std::uint64_t numbersPerPixel = 1;
    double low = 0;
    double high = 1;
    /// For one channel: a heat map instead of grey.
    bool isHeatMap = false;
};

/// Draws only the pixels in view, straight from the buffer, so its size does not matter. The wheel
/// zooms, a drag pans, and a double click fits.
class PictureCanvas : public QWidget {
    Q_OBJECT
public:
    PictureCanvas();

    void showPicture(Picture picture);
    void fit();
    void zoomBy(double factor);

signals:
    /// The pixel under the pointer with its value, or nothing.
    void pointedAt(const QString& text);
    /// The elements that make one pixel.
    void writersRequested(std::uint64_t element, std::uint64_t count);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// From the picture's pixels to the widget's.
    QTransform placement() const;
    void zoomAround(const QPointF& fixed, double factor);

    std::optional<Picture> picture_;
    /// Nothing while the picture is fitted to the widget.
    std::optional<QTransform> zoomed_;
    QPointF lastMouse_;
};

} // namespace clyde::ui
