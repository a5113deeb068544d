#pragma once

#include "ui/buffers/scene.h"

#include <QWidget>
#include <memory>

namespace clyde::ui {

/// The part of a picture that is in view, in terms that hold for a picture of any size.
struct Zoom {
    /// 1 fits the whole.
    double factor = 1;
    /// From 0 to 1 across the picture.
    QPointF centre{0.5, 0.5};
};

/// Shows a scene. The wheel or + and - zoom, a drag pans, a double click or Home fits, and a click
/// or the arrows choose a pixel.
class PictureCanvas : public QWidget {
    Q_OBJECT
public:
    PictureCanvas();

    /// `before`, of the same size, shows left of a line that a drag, or [ and ], moves.
    void showScene(std::unique_ptr<Scene> scene, std::unique_ptr<Scene> before = nullptr);
    /// A drag with the left button then moves a pointer control, and the middle one pans.
    void setSteers(bool steers);
    /// The part of the widget that the scene covers.
    QRect coveredArea() const;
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
    void steered(const QPointF& place, bool isPressed);
    void fitted();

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
    enum class Drag { NotYet, Pans, Wipes, Steers };

    void paintWipe(QPainter& painter, const QRectF& seen) const;
    /// In the widget.
    double wipeLine() const;
    bool isOnWipe(const QPointF& point) const;
    void setWipe(double share);
    void steer(const QPointF& point, bool isPressed);
    /// From the picture's pixels to the widget's.
    QTransform placement() const;
    void zoomAround(const QPointF& fixed, double factor);
    /// So that the picture's point `seen` lies at the widget's point `at`.
    void pan(const QPointF& seen, const QPointF& at);
    std::optional<QPoint> pixelAt(const QPointF& point) const;
    void choose(const QPoint& pixel, Choice::By by);

    std::unique_ptr<Scene> scene_;
    std::unique_ptr<Scene> before_;
    /// From 0 to 1 across the widget.
    double wipe_ = 0.5;
    Zoom zoom_;
    std::optional<QPoint> chosen_;
    QPointF pressedAt_;
    QPointF held_;
    Drag drag_ = Drag::NotYet;
    bool steers_ = false;
};

} // namespace clyde::ui
