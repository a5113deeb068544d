#pragma once

#include "data/compare/series.h"
#include "ui/buffers/colour_map.h"
#include "ui/buffers/scene.h"

namespace clyde::ui {

/// Which of a buffer's numbers make a picture, and how they become colours.
struct Picture {
    Series series;
    PictureLayout layout;
    /// How many of the buffer's numbers one pixel has; `layout.stored` picks among them.
    std::uint64_t numbersPerPixel = 1;
    /// In the buffer's pixels: the top left one, and the ways to the next column and the next row.
    std::uint64_t first = 0;
    std::uint64_t columnStep = 1;
    std::uint64_t rowStep = 0;
    /// Of a slice of a volume: the width and the height of the volume's own slices.
    std::optional<std::array<std::uint64_t, 2>> volume;
    double low = 0;
    double high = 1;
    /// For one channel, and for the lengths of arrows.
    ColourMap colours = ColourMap::Grey;
    /// The first two channels are a vector.
    bool hasArrows = false;

    /// Its place among all the numbers of the buffer.
    std::uint64_t numberAt(std::uint64_t x, std::uint64_t y, unsigned channel) const;
    /// NaN beyond the buffer's end.
    double valueAt(std::uint64_t x, std::uint64_t y, unsigned channel) const;
    /// Of the vectors in a grid of samples.
    double longestVector() const;
};

/// Draws only the pixels in view, straight from the buffer, so its size does not matter.
class PixelScene : public Scene {
public:
    explicit PixelScene(Picture picture) : picture_(std::move(picture)) {}

    QSizeF size() const override;
    void paint(QPainter& painter, const QTransform& toWidget, const QRectF& seen) const override;
    std::optional<Choice> choiceAt(const QPoint& pixel) const override;

private:
    QStringList valuesAt(std::uint64_t x, std::uint64_t y, bool isShort) const;
    void paintValues(QPainter& painter, const QTransform& toWidget, const QRectF& whole,
                     const QImage& image) const;
    void paintArrows(QPainter& painter, const QTransform& toWidget, const QRectF& whole) const;

    Picture picture_;
};

} // namespace clyde::ui
