#include "ui/buffers/colour_map.h"

#include "ui/style/palette.h"

#include <QPainter>
#include <cmath>

namespace clyde::ui {
namespace {

/// Blue below the middle and red above it, equally dark at equal distances.
QRgb signedColour(double level)
{
    const std::array<double, 3> end =
        level < 0.5 ? std::array{30.0, 80.0, 180.0} : std::array{170.0, 25.0, 35.0};
    const auto part = [&](std::size_t i) {
        return static_cast<int>(std::lerp(245.0, end.at(i), std::abs(2 * level - 1)));
    };
    return qRgb(part(0), part(1), part(2));
}

} // namespace

const std::array<QRgb, 256>& coloursOf(ColourMap map)
{
    static const auto all = [] {
        std::array<std::array<QRgb, 256>, 3> tables{};
        for (std::size_t i = 0; i < 256; ++i) {
            const int grey = static_cast<int>(i);
            tables[0].at(i) = qRgb(grey, grey, grey);
            tables[1].at(i) = heatColor(grey / 255.0);
            tables[2].at(i) = signedColour(grey / 255.0);
        }
        return tables;
    }();
    return all.at(static_cast<std::size_t>(map));
}

Legend::Legend()
{
    setObjectName("legend");
    setAccessibleName(tr("Legend"));
    QFont small = codeFont();
    small.setPointSizeF(small.pointSizeF() - 1);
    setFont(small);
    setFixedHeight(fontMetrics().height() + 4);
}

void Legend::showRange(ColourMap map, double low, double high)
{
    map_ = map;
    left_ = QString::number(low, 'g', 4);
    right_ = QString::number(high, 'g', 4);
    setAccessibleDescription(tr("%1 to %2").arg(left_, right_));
    update();
}

void Legend::showText(const QString& text)
{
    map_.reset();
    setAccessibleDescription(left_ = text);
    update();
}

void Legend::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setPen(colorOf(Tone::Dim));
    if (!map_)
        return painter.drawText(rect(), Qt::AlignCenter,
                                fontMetrics().elidedText(left_, Qt::ElideRight, width()));
    // Room for any number, so that the bar stands still while they change.
    const int room = fontMetrics().horizontalAdvance("-0.000e-00") + 6;
    QRect bar(0, 4, std::clamp(width() - 2 * room, 20, 320), height() - 8);
    bar.moveLeft((width() - bar.width()) / 2);
    painter.drawImage(bar, QImage(reinterpret_cast<const uchar*>(coloursOf(*map_).data()), 256, 1,
                                  QImage::Format_RGB32));
    painter.drawText(QRect(0, 0, bar.left() - 6, height()), Qt::AlignRight | Qt::AlignVCenter,
                     left_);
    painter.drawText(QRect(bar.right() + 7, 0, room, height()), Qt::AlignVCenter, right_);
}

} // namespace clyde::ui
