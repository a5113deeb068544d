#pragma once

#include "data/compare/series.h"
#include "ui/buffers/choice.h"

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

/// The part of a picture that is in view, in terms that hold for a picture of any size.
struct Zoom {
    /// 1 fits the whole.
    double factor = 1;
    /// From 0 to 1 across the picture.
    QPointF centre{0.5, 0.5};
};

/// Draws only the pixels in view, straight from the buffer, so its size does not matter. The wheel
/// or + and - zoom, a drag pans, a double click or Home fits, and a click or the arrows choose a
/// pixel.
class PictureCanvas : public QWidget {
    Q_OBJECT
public:
    PictureCanvas();

    void showPicture(Picture picture);
    const Zoom& zoom() const { return zoom_; }
    void setZoom(const Zoom& zoom);
    void fit();
    void zoomBy(double factor);

signals:
    /// By the user.
    void zoomed(const clyde::ui::Zoom& zoom);
    /// The pixel under the pointer with its value, or nothing.
    void pointedAt(const QString& text);
    void chosen(const clyde::ui::Choice& choice);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    /// From the picture's pixels to the widget's.
    QTransform placement() const;
    void zoomAround(const QPointF& fixed, double factor);
    /// So that the picture's point `seen` lies at the widget's point `at`.
    void pan(const QPointF& seen, const QPointF& at);
    std::optional<QPoint> pixelAt(const QPointF& point) const;
    QString describe(const QPoint& pixel) const;
    void choose(const QPoint& pixel, Choice::By by);

    std::optional<Picture> picture_;
    Zoom zoom_;
    std::optional<QPoint> chosen_;
    QPointF pressedAt_;
    QPointF held_;
    bool isDragging_ = false;
};

} // namespace clyde::ui
