#include "ui/buffers/picture_canvas.h"

#include "ui/style/widgets.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace clyde::ui {

PictureCanvas::PictureCanvas()
{
    setObjectName("picture");
    setAccessibleName(tr("Picture"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(60, 60);
}

void PictureCanvas::showScene(std::unique_ptr<Scene> scene, std::unique_ptr<Scene> before)
{
    if (scene_ && scene_->size() != scene->size()) {
        chosen_.reset();
        setZoom({});
        emit zoomed(zoom_);
    }
    scene_ = std::move(scene);
    before_ = std::move(before);
    update();
}

void PictureCanvas::setSteers(bool steers)
{
    steers_ = steers;
    setCursor(steers ? Qt::CrossCursor : Qt::ArrowCursor);
}

QRect PictureCanvas::coveredArea() const
{
    return scene_ ? placement().mapRect(QRectF({}, scene_->size())).intersected(rect()).toRect()
                  : rect();
}

void PictureCanvas::setZoom(const Zoom& zoom)
{
    zoom_ = zoom;
    update();
}

void PictureCanvas::fit()
{
    setZoom({});
    emit zoomed(zoom_);
    emit fitted();
}

QTransform PictureCanvas::placement() const
{
    const QSizeF size = scene_ ? scene_->size() : QSizeF(1, 1);
    const double scale = std::min(width() / size.width(), height() / size.height()) * zoom_.factor;
    return {scale,
            0,
            0,
            scale,
            width() / 2.0 - zoom_.centre.x() * size.width() * scale,
            height() / 2.0 - zoom_.centre.y() * size.height() * scale};
}

void PictureCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colorOf(Fill::Margin));
    if (!scene_)
        return;
    const QTransform toWidget = placement();
    const QRectF seen = toWidget.inverted().mapRect(QRectF(rect())) & QRectF({}, scene_->size());
    if (seen.isEmpty())
        return;
    scene_->paint(painter, toWidget, seen);
    if (before_)
        paintWipe(painter, seen);
    if (!chosen_)
        return;
    const double margin = std::max((9 - toWidget.m11()) / 2, 0.0);
    // Black beside white shows on any colour.
    for (const auto& [color, more] : {std::pair(Qt::white, margin), {Qt::black, margin + 1}}) {
        painter.setPen(color);
        painter.drawRect(
            toWidget.mapRect(QRectF(*chosen_, QSizeF(1, 1))).adjusted(-more, -more, more, more));
    }
}

void PictureCanvas::paintWipe(QPainter& painter, const QRectF& seen) const
{
    const QRectF area = placement().mapRect(seen);
    const double line = wipeLine();
    painter.save();
    painter.setClipRect(QRectF(0, 0, line, height()));
    before_->paint(painter, placement(), seen);
    painter.setClipping(false);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QColor(0, 0, 0, 160));
    painter.setBrush(Qt::white);
    painter.drawRect(QRectF(line - 1, area.top(), 2, area.height()));
    painter.drawEllipse(QPointF(line, area.center().y()), 7, 7);
    painter.restore();
}

double PictureCanvas::wipeLine() const
{
    const QRectF area = coveredArea();
    return std::clamp(wipe_ * width(), area.left(), std::max(area.left(), area.right()));
}

bool PictureCanvas::isOnWipe(const QPointF& point) const
{
    return before_ && std::abs(point.x() - wipeLine()) < 8;
}

void PictureCanvas::setWipe(double share)
{
    wipe_ = std::clamp(share, 0.0, 1.0);
    update();
}

void PictureCanvas::steer(const QPointF& point, bool isPressed)
{
    const QPointF at = placement().inverted().map(point);
    const QSizeF last = scene_->size() - QSizeF(1e-3, 1e-3);
    emit steered(scene_->placeInData({std::clamp(at.x(), 0.0, last.width()),
                                      std::clamp(at.y(), 0.0, last.height())}),
                 isPressed);
}

void PictureCanvas::zoomBy(double factor)
{
    zoomAround(QRectF(rect()).center(), factor);
}

void PictureCanvas::zoomAround(const QPointF& fixed, double factor)
{
    const double scale = placement().m11() * factor;
    if ((scale > 512 && factor > 1) || (scale < 1e-6 && factor < 1))
        return;
    const QPointF seen = placement().inverted().map(fixed);
    zoom_.factor *= factor;
    pan(seen, fixed);
}

void PictureCanvas::pan(const QPointF& seen, const QPointF& at)
{
    if (!scene_)
        return;
    const QPointF centre = seen + (QRectF(rect()).center() - at) / placement().m11();
    setZoom({zoom_.factor,
             {std::clamp(centre.x() / scene_->size().width(), 0.0, 1.0),
              std::clamp(centre.y() / scene_->size().height(), 0.0, 1.0)}});
    emit zoomed(zoom_);
}

void PictureCanvas::wheelEvent(QWheelEvent* event)
{
    zoomAround(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void PictureCanvas::mousePressEvent(QMouseEvent* event)
{
    pressedAt_ = event->position();
    held_ = placement().inverted().map(pressedAt_);
    drag_ = isOnWipe(pressedAt_) ? Drag::Wipes : Drag::NotYet;
    if (drag_ == Drag::NotYet && steers_ && scene_ && event->button() == Qt::LeftButton) {
        drag_ = Drag::Steers;
        steer(pressedAt_, true);
    }
}

void PictureCanvas::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF at = event->position();
    if ((event->buttons() & (Qt::LeftButton | Qt::MiddleButton)) == 0) {
        setCursor(isOnWipe(at) ? Qt::SplitHCursor : (steers_ ? Qt::CrossCursor : Qt::ArrowCursor));
    } else if (drag_ == Drag::Wipes) {
        setWipe(at.x() / width());
    } else if (drag_ == Drag::Steers) {
        steer(at, true);
    } else if (drag_ == Drag::Pans || (at - pressedAt_).manhattanLength() > 4) {
        drag_ = Drag::Pans;
        pan(held_, at);
    }
    const std::optional<QPoint> pixel = pixelAt(at);
    const Scene* shown = before_ && at.x() < wipeLine() ? before_.get() : scene_.get();
    emit pointedAt(pixel ? shown->choiceAt(*pixel).value_or(Choice()).text : QString());
}

void PictureCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    const Drag drag = std::exchange(drag_, Drag::NotYet);
    if (drag == Drag::Steers)
        steer(event->position(), false);
    if (const auto pixel = pixelAt(event->position());
        pixel && drag == Drag::NotYet && event->button() == Qt::LeftButton)
        choose(*pixel, Choice::By::Click);
}

void PictureCanvas::keyPressEvent(QKeyEvent* event)
{
    const std::map<int, QPoint> moves{{Qt::Key_Left, {-1, 0}},
                                      {Qt::Key_Right, {1, 0}},
                                      {Qt::Key_Up, {0, -1}},
                                      {Qt::Key_Down, {0, 1}}};
    const int key = event->key();
    const QPoint from = chosen_.value_or(pixelAt(QRectF(rect()).center()).value_or(QPoint()));
    if (moves.contains(key) && scene_) {
        const QPoint to =
            from + moves.at(key) * ((event->modifiers() & Qt::ShiftModifier) != 0 ? 16 : 1);
        const QSize size = scene_->size().toSize();
        choose({std::clamp(to.x(), 0, size.width() - 1), std::clamp(to.y(), 0, size.height() - 1)},
               Choice::By::Key);
        if (const QPointF middle = QPointF(chosen_.value()) + QPointF(0.5, 0.5);
            !QRectF(rect()).contains(placement().map(middle)))
            pan(middle, QRectF(rect()).center());
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && scene_) {
        choose(from, Choice::By::Command);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.5 : 2);
    } else if (key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight) {
        setWipe(wipeLine() / width() + (key == Qt::Key_BracketLeft ? -0.05 : 0.05));
    } else if (key == Qt::Key_Home) {
        fit();
    } else {
        event->ignore();
    }
}

std::optional<QPoint> PictureCanvas::pixelAt(const QPointF& point) const
{
    const QPointF at = placement().inverted().map(point);
    if (!scene_ ||
        !QRectF({}, scene_->size().boundedTo({INT_MAX, INT_MAX}) - QSizeF(1e-6, 1e-6)).contains(at))
        return std::nullopt;
    return QPoint(static_cast<int>(at.x()), static_cast<int>(at.y()));
}

void PictureCanvas::choose(const QPoint& pixel, Choice::By by)
{
    chosen_ = pixel;
    update();
    if (std::optional<Choice> choice = scene_->choiceAt(pixel)) {
        choice->by = by;
        emit chosen(*choice);
    }
}

void PictureCanvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (steers_)
        mousePressEvent(event);
    else
        fit();
}

void PictureCanvas::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const std::optional<QPoint> pixel =
            event->reason() == QContextMenuEvent::Keyboard ? chosen_ : pixelAt(event->pos()))
        menu->addAction(tr("Who wrote this?\tEnter"), this,
                        [this, pixel] { choose(*pixel, Choice::By::Command); });
    menu->addAction(tr("Show the whole picture\tHome"), this, &PictureCanvas::fit);
    menu->popup(event->globalPos());
}

void PictureCanvas::leaveEvent(QEvent* /*event*/)
{
    emit pointedAt({});
}

} // namespace clyde::ui
