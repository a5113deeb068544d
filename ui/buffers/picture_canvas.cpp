#include "ui/buffers/picture_canvas.h"

#include "ui/style/theme.h"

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
    setMouseTracking(true);
    setMinimumSize(60, 60);
}

void PictureCanvas::showPicture(Picture picture)
{
    if (!picture_ || sizeOf(*picture_) != sizeOf(picture))
        zoomed_.reset();
    picture_ = std::move(picture);
    update();
}

void PictureCanvas::fit()
{
    zoomed_.reset();
    update();
}

QTransform PictureCanvas::placement() const
{
    if (zoomed_ || !picture_)
        return zoomed_.value_or(QTransform());
    const QSizeF size = sizeOf(*picture_);
    const double scale = std::min(width() / size.width(), height() / size.height());
    return {scale,
            0,
            0,
            scale,
            (width() - size.width() * scale) / 2,
            (height() - size.height() * scale) / 2};
}

void PictureCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0x3A, 0x3D, 0x41));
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
    zoomed_ = placement() *
              QTransform(factor, 0, 0, factor, fixed.x() * (1 - factor), fixed.y() * (1 - factor));
    update();
}

void PictureCanvas::wheelEvent(QWheelEvent* event)
{
    zoomAround(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void PictureCanvas::mousePressEvent(QMouseEvent* event)
{
    lastMouse_ = event->position();
}

void PictureCanvas::mouseMoveEvent(QMouseEvent* event)
{
    if ((event->buttons() & Qt::LeftButton) != 0) {
        const QPointF moved = event->position() - std::exchange(lastMouse_, event->position());
        zoomed_ = placement() * QTransform::fromTranslate(moved.x(), moved.y());
        update();
    }
    const QPointF at = placement().inverted().map(event->position());
    if (!picture_ || at.x() < 0 || at.y() < 0 || at.x() >= sizeOf(*picture_).width() ||
        at.y() >= sizeOf(*picture_).height())
        return emit pointedAt({});
    const auto x = static_cast<std::uint64_t>(at.x());
    const auto y = static_cast<std::uint64_t>(at.y());
    const Series& series = picture_->series;
    const std::size_t leaves = series.leaves().size();
    QStringList values;
    for (unsigned channel = 0; channel < picture_->layout.channels; ++channel) {
        const std::uint64_t number = (y * picture_->layout.width + x) * picture_->numbersPerPixel +
                                     picture_->layout.stored.at(channel);
        if (number / leaves < series.array().count())
            values << toQt(toText(series.number(number / leaves, number % leaves)));
    }
    emit pointedAt(tr("x %1, y %2:  %3").arg(x).arg(y).arg(values.join(",  ")));
}

void PictureCanvas::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    fit();
}

void PictureCanvas::contextMenuEvent(QContextMenuEvent* event)
{
    const QPointF at = placement().inverted().map(QPointF(event->pos()));
    if (!picture_ || !QRectF({}, sizeOf(*picture_) - QSizeF(1e-6, 1e-6)).contains(at))
        return;
    const std::uint64_t leaves = picture_->series.leaves().size();
    const std::uint64_t pixel = static_cast<std::uint64_t>(at.y()) * picture_->layout.width +
                                static_cast<std::uint64_t>(at.x());
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Who wrote this?"), this,
                    [this, first = pixel * picture_->numbersPerPixel / leaves,
                     count = std::max<std::uint64_t>(picture_->numbersPerPixel / leaves, 1)] {
                        emit writersRequested(first, count);
                    });
    menu->popup(event->globalPos());
}

void PictureCanvas::leaveEvent(QEvent* /*event*/)
{
    emit pointedAt({});
}

} // namespace clyde::ui
