#include "ui/explorer/range_canvas.h"

#include "ui/style/widgets.h"

#include <QKeyEvent>
#include <QPainter>
#include <bit>
#include <cmath>

namespace clyde::ui {
namespace {

constexpr double largestCell = 160;

double real(std::uint64_t count)
{
    return static_cast<double>(count);
}

} // namespace

RangeCanvas::RangeCanvas()
{
    setObjectName("rangeCanvas");
    setAccessibleName(tr("Work-items"));
    setAccessibleDescription(tr("The arrows move, plus and minus zoom, and Home shows all."));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 80);
}

void RangeCanvas::showRange(const NDRange& range, const std::optional<Size3>& dataSize)
{
    const bool keepsView = !isFitted_ && range.global == range_.global &&
                           (range.dimensions > 1 || range.local == range_.local);
    if (range.global != range_.global)
        chosen_.reset();
    range_ = range;
    dataSize_ = dataSize;
    if (!keepsView)
        fit();
    update();
}

void RangeCanvas::showSlice(std::uint64_t z)
{
    slice_ = z;
    update();
}

void RangeCanvas::mark(std::vector<Size3> items)
{
    marks_ = std::move(items);
    update();
}

void RangeCanvas::markAll(std::shared_ptr<const FailingItems> items)
{
    failing_ = std::move(items);
    update();
}

void RangeCanvas::shade(std::function<QRgb(std::uint64_t)> colorOf)
{
    shade_ = std::move(colorOf);
    update();
}

void RangeCanvas::paintShades(QPainter& painter) const
{
    QImage image(size(), QImage::Format_RGB32);
    const QRgb blank = palette().alternateBase().color().rgb();
    for (int y = 0; y < height(); ++y) {
        for (int x = 0; x < width(); ++x) {
            const std::optional<Size3> item = itemAt({x + 0.5, y + 0.5});
            const QRgb color = item ? shade_(numberOf(*item, range_.global)) : 0;
            image.setPixel(x, y, color != 0 ? color : blank);
        }
    }
    painter.drawImage(0, 0, image);
}

/// From the failures to the pixels, not the other way, so that one in a million still shows.
/// Crossed as well as red, for those who cannot tell red.
void RangeCanvas::paintAsFailed(QPainter& painter, const QRectF& box)
{
    painter.fillRect(box, themed(0xF4746E, 0xC8403A));
    painter.fillRect(box, QBrush(themed(0xC23A33, 0x7A1F1B), Qt::DiagCrossPattern));
}

void RangeCanvas::paintFailures(QPainter& painter) const
{
    QImage image(size(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    const std::uint64_t inSlice = range_.global[0] * range_.global[1];
    for (std::uint64_t number = slice_ * inSlice;
         number < std::min((slice_ + 1) * inSlice, failing_->bits.size() * 64); ++number) {
        const std::uint64_t bits = failing_->bits[number / 64] >> (number % 64);
        number += bits == 0 ? 63 - number % 64 : 0;
        const QRect box =
            (bits & 1U) != 0
                ? cellOf(itemNumbered(number, range_.global)).intersected(rect()).toAlignedRect()
                : QRect();
        for (int y = box.top(); y <= box.bottom(); ++y)
            std::fill_n(reinterpret_cast<QRgb*>(image.scanLine(y)) + box.left(), box.width(),
                        qRgb(0, 0, 0));
    }
    QPainter marker(&image);
    marker.setCompositionMode(QPainter::CompositionMode_SourceAtop);
    paintAsFailed(marker, rect());
    painter.drawImage(0, 0, image);
}

void RangeCanvas::fit()
{
    constexpr double margin = 8;
    const QSizeF room(std::max(width() - 2 * margin, 1.0), std::max(height() - 2 * margin, 1.0));
    grid_ = {range_.global[0], range_.global[1]};
    if (range_.dimensions == 1) {
        const std::uint64_t group = range_.local ? (*range_.local)[0] : 1;
        const double ideal = std::sqrt(real(range_.global[0]) * room.width() / room.height());
        const std::uint64_t columns = range_.global[0] <= 16
                                          ? 16
                                          : group * std::bit_ceil(static_cast<std::uint64_t>(
                                                        std::max(ideal / real(group) / 1.4, 1.0)));
        grid_[0] = std::min(columns, range_.global[0]);
        grid_[1] = (range_.global[0] + grid_[0] - 1) / grid_[0];
    }
    scale_ = fittingScale_ =
        std::min({room.width() / real(grid_[0]), room.height() / real(grid_[1]), largestCell / 2});
    origin_ = QRectF(rect()).center() - QPointF(real(grid_[0]), real(grid_[1])) * scale_ / 2;
    isFitted_ = true;
    update();
}

void RangeCanvas::zoomBy(double factor, const QPointF& around)
{
    const double scale = std::min(scale_ * factor, largestCell);
    if (scale <= fittingScale_)
        return fit();
    origin_ = around + (origin_ - around) * (scale / scale_);
    scale_ = scale;
    isFitted_ = false;
    update();
}

RangeCanvas::Cell RangeCanvas::placeOf(const Size3& item) const
{
    return range_.dimensions == 1 ? Cell{item[0] % grid_[0], item[0] / grid_[0]}
                                  : Cell{item[0], item[1]};
}

QRectF RangeCanvas::boxOf(const Cell& first, const Cell& size) const
{
    return {origin_ + QPointF(real(first[0]), real(first[1])) * scale_,
            QSizeF(real(size[0]), real(size[1])) * scale_};
}

QRectF RangeCanvas::cellOf(const Size3& item) const
{
    return boxOf(placeOf(item), {1, 1});
}

std::optional<Size3> RangeCanvas::itemAt(const QPointF& point) const
{
    const QPointF at = (point - origin_) / scale_;
    if (at.x() < 0 || at.y() < 0 || at.x() >= real(grid_[0]) || at.y() >= real(grid_[1]))
        return std::nullopt;
    const Cell cell{static_cast<std::uint64_t>(at.x()), static_cast<std::uint64_t>(at.y())};
    const Size3 item = range_.dimensions == 1 ? Size3{cell[1] * grid_[0] + cell[0], 0, 0}
                                              : Size3{cell[0], cell[1], slice_};
    return item[0] < range_.global[0] ? std::optional(item) : std::nullopt;
}

QRegion RangeCanvas::regionOf(const Size3& size) const
{
    const auto shown = [this](const Cell& first, const Cell& cells) {
        return QRegion(boxOf(first, cells).intersected(rect()).toAlignedRect());
    };
    if (range_.dimensions > 1)
        return slice_ < size[2] ? shown({0, 0}, {size[0], size[1]}) : QRegion();
    const auto [rest, rows] = placeOf(size);
    return shown({0, 0}, {grid_[0], rows}) + shown({0, rows}, {rest, 1});
}

void RangeCanvas::forEachBlock(const Cell& size,
                               const std::function<void(const Cell&, const QRectF&)>& paint) const
{
    const auto blocksIn = [&](std::size_t axis, double start, int pixels) {
        const double step = scale_ * real(size.at(axis));
        const double all = std::ceil(real(grid_.at(axis)) / real(size.at(axis)));
        return std::pair(
            static_cast<std::uint64_t>(std::clamp(-start / step, 0.0, all)),
            static_cast<std::uint64_t>(std::clamp((pixels - start) / step + 1, 0.0, all)));
    };
    const auto [left, right] = blocksIn(0, origin_.x(), width());
    const auto [top, bottom] = blocksIn(1, origin_.y(), height());
    for (std::uint64_t y = top; y < bottom; ++y)
        for (std::uint64_t x = left; x < right; ++x)
            paint({x, y}, boxOf({x * size[0], y * size[1]}, size));
}

void RangeCanvas::paintGroups(QPainter& painter) const
{
    if (!range_.local)
        return;
    const Cell group{(*range_.local)[0], (*range_.local)[1]};
    if (real(group[0] * group[1]) * scale_ * scale_ < 30 ||
        real(std::min(group[0], group[1])) * scale_ < 1.5)
        return;
    const std::uint64_t layer = slice_ / (*range_.local)[2];
    forEachBlock(group, [&](const Cell& block, const QRectF& box) {
        if ((block[0] + block[1] + layer) % 2 == 1)
            painter.fillRect(box.intersected(rect()), themed(0xB4CEF2, 0x3A5580));
    });
}

void RangeCanvas::paintItems(QPainter& painter) const
{
    if (scale_ < 7)
        return;
    const QFontMetrics metrics = painter.fontMetrics();
    const QColor lines = palette().base().color();
    forEachBlock({1, 1}, [&](const Cell& /*cell*/, const QRectF& box) {
        painter.fillRect(QRectF(box.topLeft(), QSizeF(1, scale_)), lines);
        painter.fillRect(QRectF(box.topLeft(), QSizeF(scale_, 1)), lines);
    });
    const auto labelOf = [this](const Size3& item) {
        const QString x = QString::number(item[0] + range_.offset[0]);
        return range_.dimensions == 1 ? x : x + "," + QString::number(item[1] + range_.offset[1]);
    };
    if (scale_ <
            metrics.horizontalAdvance(labelOf({range_.global[0] - 1, range_.global[1] - 1, 0})) +
                5 ||
        scale_ < metrics.height() || shade_)
        return;
    painter.setPen(colorOf(Tone::Plain));
    forEachBlock({1, 1}, [&](const Cell& /*cell*/, const QRectF& box) {
        if (const auto item = itemAt(box.center()))
            painter.drawText(box, Qt::AlignCenter, labelOf(*item));
    });
}

void RangeCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const QRegion all = regionOf(range_.global);
    painter.setClipRegion(all);
    painter.fillRect(rect(), themed(0xDCE8FA, 0x2C3C56));
    if (shade_)
        paintShades(painter);
    else
        paintGroups(painter);
    if (dataSize_) {
        painter.setClipRegion(all - regionOf(*dataSize_));
        painter.fillRect(rect(), QColor(0xE0, 0xA0, 0x30, 0x50));
        painter.fillRect(rect(), QBrush(QColor(0xC0, 0x80, 0x10), Qt::BDiagPattern));
    }
    painter.setClipping(false);
    if (failing_)
        paintFailures(painter);
    // However far out the view is, a mark stays large enough to see.
    const auto visibleBox = [this](const Size3& item) {
        const double more = std::max(5 - scale_, 0.0) / 2;
        return item[2] == slice_
                   ? cellOf(item).adjusted(-more, -more, more, more).intersected(rect())
                   : QRectF();
    };
    for (const Size3& item : marks_)
        paintAsFailed(painter, visibleBox(item));
    painter.setClipRegion(all);
    paintItems(painter);
    painter.setClipping(false);
    painter.setPen(QPen(colorOf(Tone::Plain), hasFocus() ? 2 : 1));
    if (chosen_ && !visibleBox(*chosen_).isEmpty())
        painter.drawRect(visibleBox(*chosen_));
}

void RangeCanvas::choose(const Size3& item)
{
    chosen_ = item;
    slice_ = item[2];
    if (!QRectF(rect()).contains(cellOf(item).center()))
        origin_ += QRectF(rect()).center() - cellOf(item).center();
    emit pointedAt(item);
    update();
}

void RangeCanvas::resizeEvent(QResizeEvent* /*event*/)
{
    if (isFitted_)
        fit();
}

void RangeCanvas::wheelEvent(QWheelEvent* event)
{
    zoomBy(std::pow(1.5, event->angleDelta().y() / 120.0), event->position());
}

void RangeCanvas::mousePressEvent(QMouseEvent* event)
{
    lastDrag_ = event->position();
    if (const auto item = itemAt(event->position()))
        choose(*item);
}

void RangeCanvas::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() != Qt::NoButton && !isFitted_) {
        origin_ += event->position() - std::exchange(lastDrag_, event->position());
        update();
    }
    if (const auto item = itemAt(event->position()))
        emit pointedAt(*item);
}

void RangeCanvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto item = itemAt(event->position()))
        emit activated(*item);
}

void RangeCanvas::keyPressEvent(QKeyEvent* event)
{
    const Size3 now = chosen_.value_or(Size3{0, 0, slice_});
    const QPointF centre = cellOf(now).center();
    const std::map<int, QPointF> moves{{Qt::Key_Left, {-1, 0}},
                                       {Qt::Key_Right, {1, 0}},
                                       {Qt::Key_Up, {0, -1}},
                                       {Qt::Key_Down, {0, 1}}};
    if (const auto move = moves.find(event->key()); move != moves.end())
        choose(chosen_ ? itemAt(centre + move->second * scale_).value_or(now) : now);
    else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal ||
             event->key() == Qt::Key_Minus)
        zoomBy(event->key() == Qt::Key_Minus ? 0.5 : 2, centre);
    else if (event->key() == Qt::Key_Home)
        fit();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        emit activated(now);
    else
        event->ignore();
}

} // namespace clyde::ui
