#include "ui/buffers/picture_canvas.h"

#include "ui/style/widgets.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace clyde::ui {
namespace {

QRgb colorOf(const Picture& picture, std::uint64_t pixel)
{
    const std::size_t leaves = picture.series.leaves().size();
    std::array<double, 3> levels{};
    // Alpha is left out: in computed data it is as often 0 as meant. It can be chosen by itself.
    const unsigned shown = std::min(picture.layout.channels, 3U);
    for (unsigned channel = 0; channel < shown; ++channel) {
        const std::uint64_t number =
            pixel * picture.numbersPerPixel + picture.layout.stored.at(channel);
        if (number / leaves >= picture.series.array().count())
            return qRgba(0, 0, 0, 0);
        double value = 0;
        picture.series.read(number % leaves, number / leaves, {&value, 1});
        if (!std::isfinite(value))
            return qRgb(255, 0, 255);
        const double level = (value / 2 - picture.low / 2) / (picture.high / 2 - picture.low / 2);
        levels.at(channel) = std::isnan(level) ? 0 : std::clamp(level, 0.0, 1.0);
    }
    if (shown == 1 && picture.isHeatMap)
        return heatColor(levels[0]);
    const auto byte = [&](std::size_t i) {
        return static_cast<int>(std::lround(levels.at(shown == 1 ? 0 : i) * 255));
    };
    return qRgb(byte(0), byte(1), byte(2));
}

QSizeF sizeOf(const Picture& picture)
{
    return {static_cast<double>(picture.layout.width), static_cast<double>(picture.layout.height)};
}

} // namespace

PictureCanvas::PictureCanvas()
{
    setObjectName("picture");
    setAccessibleName(tr("Picture"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(60, 60);
}

void PictureCanvas::showPicture(Picture picture)
{
    if (picture_ && sizeOf(*picture_) != sizeOf(picture)) {
        chosen_.reset();
        fit();
    }
    picture_ = std::move(picture);
    update();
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
}

QTransform PictureCanvas::placement() const
{
    const QSizeF size = picture_ ? sizeOf(*picture_) : QSizeF(1, 1);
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
    if (!picture_)
        return;
    const QTransform toWidget = placement();
    const QRectF seen = toWidget.inverted().mapRect(QRectF(rect())) & QRectF({}, sizeOf(*picture_));
    if (seen.isEmpty())
        return;
    const QRectF whole(QPointF(std::floor(seen.left()), std::floor(seen.top())),
                       QPointF(std::ceil(seen.right()), std::ceil(seen.bottom())));
    const double density = std::min(toWidget.m11() * devicePixelRatioF(), 1.0);
    QImage image((whole.size() * density).toSize().expandedTo({1, 1}), QImage::Format_ARGB32);
    for (int y = 0; y < image.height(); ++y) {
        const auto row =
            static_cast<std::uint64_t>(whole.top() + (y + 0.5) * whole.height() / image.height());
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x) {
            const auto column = static_cast<std::uint64_t>(
                whole.left() + (x + 0.5) * whole.width() / image.width());
            line[x] = colorOf(*picture_, row * picture_->layout.width + column);
        }
    }
    painter.drawImage(toWidget.mapRect(whole), image);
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
    if (!picture_)
        return;
    const QPointF centre = seen + (QRectF(rect()).center() - at) / placement().m11();
    setZoom({zoom_.factor,
             {std::clamp(centre.x() / sizeOf(*picture_).width(), 0.0, 1.0),
              std::clamp(centre.y() / sizeOf(*picture_).height(), 0.0, 1.0)}});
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
    isDragging_ = false;
}

void PictureCanvas::mouseMoveEvent(QMouseEvent* event)
{
    if ((event->buttons() & Qt::LeftButton) != 0 &&
        (isDragging_ || (event->position() - pressedAt_).manhattanLength() > 4)) {
        isDragging_ = true;
        pan(held_, event->position());
    }
    const std::optional<QPoint> pixel = pixelAt(event->position());
    emit pointedAt(pixel ? describe(*pixel) : QString());
}

void PictureCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    if (const auto pixel = pixelAt(event->position());
        pixel && !isDragging_ && event->button() == Qt::LeftButton)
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
    if (moves.contains(key) && picture_) {
        const QPoint to =
            from + moves.at(key) * ((event->modifiers() & Qt::ShiftModifier) != 0 ? 16 : 1);
        const QSize size = sizeOf(*picture_).toSize();
        choose({std::clamp(to.x(), 0, size.width() - 1), std::clamp(to.y(), 0, size.height() - 1)},
               Choice::By::Key);
        if (const QPointF middle = QPointF(chosen_.value()) + QPointF(0.5, 0.5);
            !QRectF(rect()).contains(placement().map(middle)))
            pan(middle, QRectF(rect()).center());
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && picture_) {
        choose(from, Choice::By::Command);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.5 : 2);
    } else if (key == Qt::Key_Home) {
        fit();
    } else {
        event->ignore();
    }
}

std::optional<QPoint> PictureCanvas::pixelAt(const QPointF& point) const
{
    const QPointF at = placement().inverted().map(point);
    if (!picture_ ||
        !QRectF({}, sizeOf(*picture_).boundedTo({INT_MAX, INT_MAX}) - QSizeF(1e-6, 1e-6))
             .contains(at))
        return std::nullopt;
    return QPoint(static_cast<int>(at.x()), static_cast<int>(at.y()));
}

void PictureCanvas::choose(const QPoint& pixel, Choice::By by)
{
    const Picture& picture = picture_.value();
    const std::uint64_t leaves = picture.series.leaves().size();
    const std::uint64_t number = static_cast<std::uint64_t>(pixel.y()) * picture.layout.width +
                                 static_cast<std::uint64_t>(pixel.x());
    chosen_ = pixel;
    update();
    emit chosen({number * picture.numbersPerPixel / leaves,
                 std::max<std::uint64_t>(picture.numbersPerPixel / leaves, 1), describe(pixel),
                 by});
}

QString PictureCanvas::describe(const QPoint& pixel) const
{
    const auto x = static_cast<std::uint64_t>(pixel.x());
    const auto y = static_cast<std::uint64_t>(pixel.y());
    const Series& series = picture_->series;
    const std::size_t leaves = series.leaves().size();
    QStringList values;
    for (unsigned channel = 0; channel < picture_->layout.channels; ++channel) {
        const std::uint64_t number = (y * picture_->layout.width + x) * picture_->numbersPerPixel +
                                     picture_->layout.stored.at(channel);
        if (number / leaves < series.array().count())
            values << toQt(toText(series.number(number / leaves, number % leaves)));
    }
    return tr("x %1, y %2: %3").arg(x).arg(y).arg(values.join(", "));
}

void PictureCanvas::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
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
