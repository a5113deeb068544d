#include "ui/buffers/pixel_scene.h"

#include "ui/style/widgets.h"

#include <QPainter>
#include <QtEndian>
#include <cmath>

namespace clyde::ui {
namespace {

constexpr QRgb notFinite = qRgb(255, 0, 255);

std::uint64_t sampleOf(int index, int count, double first, double length)
{
    return static_cast<std::uint64_t>(first + (index + 0.5) * length / count);
}

/// Turns one row's values into colours. Its loops have no branch, so that they are vectorised.
template <typename Real>
void colourRow(const Picture& picture, std::array<std::vector<Real>, 3>& values, unsigned shown,
               QRgb* row)
{
    const std::size_t count = values[0].size();
    Real* const a = values[0].data();
    const Real* const b = values[1].data();
    const Real* const c = values[2].data();
    // Halves, so that the width of the whole range of numbers does not overflow.
    const auto base = static_cast<Real>(picture.low / 2);
    const auto scale = static_cast<Real>(255 / (picture.high / 2 - picture.low / 2));
    const auto levelOf = [=](Real value) {
        const Real level = (value / 2 - base) * scale + Real{0.5};
        const Real above = level > 0 ? level : 0;
        return static_cast<unsigned>(static_cast<int>(above < 255 ? above : 255));
    };
    for (std::size_t x = 0; picture.hasArrows && x < count; ++x)
        a[x] = std::sqrt(a[x] * a[x] + b[x] * b[x]);
    if (shown == 1 || picture.hasArrows) {
        for (std::size_t x = 0; x < count; ++x)
            row[x] = levelOf(a[x]);
        const std::array<QRgb, 256>& colours = coloursOf(picture.colours);
        for (std::size_t x = 0; x < count; ++x)
            row[x] = colours[row[x]];
    } else {
        const unsigned blue = shown > 2 ? 0xffU : 0;
        for (std::size_t x = 0; x < count; ++x)
            row[x] =
                0xff000000U | levelOf(a[x]) << 16U | levelOf(b[x]) << 8U | (levelOf(c[x]) & blue);
    }
    for (std::size_t x = 0; x < count; ++x)
        row[x] = a[x] * 0 + b[x] * 0 + c[x] * 0 == 0 ? row[x] : notFinite;
}

/// Fills `image` with samples of the pixels in `whole`. `read` gives the buffer's nth number.
template <typename Read>
void sampleInto(QImage& image, const Picture& picture, const QRectF& whole, Read read)
{
    const std::uint64_t numbers = picture.series.array().count() * picture.series.leaves().size();
    std::vector<std::uint64_t> columns(static_cast<std::size_t>(image.width()));
    for (int x = 0; std::uint64_t & column : columns)
        column = sampleOf(x++, image.width(), whole.left(), whole.width()) * picture.columnStep *
                 picture.numbersPerPixel;
    // Alpha is left out: in computed data it is as often 0 as meant. It can be chosen by itself.
    const unsigned shown = std::min(picture.layout.channels, picture.hasArrows ? 2U : 3U);
    std::array<std::vector<decltype(read(0))>, 3> values;
    values.fill(std::vector<decltype(read(0))>(columns.size()));
    for (int y = 0; y < image.height(); ++y) {
        const std::uint64_t line = sampleOf(y, image.height(), whole.top(), whole.height());
        const std::uint64_t first = picture.numberAt(0, line, 0) - picture.layout.stored[0];
        // The last row of a buffer with no shape may be short.
        const auto count = static_cast<std::size_t>(
            std::ranges::lower_bound(columns, numbers - std::min(first, numbers)) -
            columns.begin());
        for (unsigned channel = 0; channel < shown; ++channel) {
            const std::uint64_t start = first + picture.layout.stored.at(channel);
            auto* const into = values.at(channel).data();
            for (std::size_t x = 0; x < count; ++x)
                into[x] = read(start + columns[x]);
        }
        auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
        colourRow(picture, values, shown, row);
        if (count < columns.size())
            std::fill(row + count, row + columns.size(), colorOf(Fill::Margin).rgb());
    }
}

/// The usual photograph, whose bytes are its colours already.
bool isPlainColour(const Picture& picture)
{
    const Array& array = picture.series.array();
    return array.element.isNumeric() && array.element.scalar == Scalar::UChar &&
           array.element.count != 3 && picture.layout.channels == 4 &&
           picture.layout.stored == PictureLayout().stored && picture.low == 0 &&
           picture.high == 255 && !picture.hasArrows && !picture.series.isDifference() &&
           picture.layout.width * picture.layout.height * 4 == array.bytes.size();
}

void copyColours(QImage& image, const Picture& picture, const QRectF& whole)
{
    std::vector<std::uint64_t> columns(static_cast<std::size_t>(image.width()));
    for (int x = 0; std::uint64_t & column : columns)
        column = sampleOf(x++, image.width(), whole.left(), whole.width()) * 4;
    for (int y = 0; y < image.height(); ++y) {
        const std::byte* line =
            picture.series.array().bytes.data() +
            picture.numberAt(0, sampleOf(y, image.height(), whole.top(), whole.height()), 0);
        auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (const std::uint64_t column : columns)
            *row++ = 0xff000000U | qFromBigEndian<quint32>(line + column) >> 8U;
    }
}

double numberOf(const Series& series, std::uint64_t number)
{
    const std::size_t leaves = series.leaves().size();
    double value = NAN;
    if (number / leaves < series.array().count())
        series.read(number % leaves, number / leaves, {&value, 1});
    return value;
}

void sampleInto(QImage& image, const Picture& picture, const QRectF& whole)
{
    const Array& array = picture.series.array();
    if (isPlainColour(picture))
        return copyColours(image, picture, whole);
    // The usual case, in which the numbers lie side by side, is several times faster.
    if (!array.element.isNumeric() || array.element.count == 3 || picture.series.isDifference())
        return sampleInto(image, picture, whole,
                          [&](std::uint64_t number) { return numberOf(picture.series, number); });
    visitScalar(array.element.scalar, [&]<typename T>(T) {
        sampleInto(image, picture, whole, [bytes = array.bytes.data()](std::uint64_t number) {
            using Real =
                std::conditional_t<sizeof(T) < 4 || std::is_same_v<T, float>, float, double>;
            return static_cast<Real>(arithmetic(loadAs<T>(bytes + number * sizeof(T))));
        });
    });
}

} // namespace

std::uint64_t Picture::numberAt(std::uint64_t x, std::uint64_t y, unsigned channel) const
{
    return (first + y * rowStep + x * columnStep) * numbersPerPixel + layout.stored.at(channel);
}

double Picture::valueAt(std::uint64_t x, std::uint64_t y, unsigned channel) const
{
    return numberOf(series, numberAt(x, y, channel));
}

double Picture::longestVector() const
{
    double longest = 0;
    for (std::uint64_t y = 0; y < layout.height; y += layout.height / 64 + 1)
        for (std::uint64_t x = 0; x < layout.width; x += layout.width / 64 + 1)
            if (const double length = std::hypot(valueAt(x, y, 0), valueAt(x, y, 1));
                std::isfinite(length))
                longest = std::max(longest, length);
    return longest;
}

QSizeF PixelScene::size() const
{
    return {static_cast<double>(picture_.layout.width),
            static_cast<double>(picture_.layout.height)};
}

void PixelScene::paint(QPainter& painter, const QTransform& toWidget, const QRectF& seen) const
{
    const QRectF whole(QPointF(std::floor(seen.left()), std::floor(seen.top())),
                       QPointF(std::ceil(seen.right()), std::ceil(seen.bottom())));
    const double density = std::min(toWidget.m11() * painter.device()->devicePixelRatioF(), 1.0);
    QImage image((whole.size() * density).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    sampleInto(image, picture_, whole);
    painter.drawImage(toWidget.mapRect(whole), image);
    if (picture_.hasArrows)
        paintArrows(painter, toWidget, whole);
    else
        paintValues(painter, toWidget, whole, image);
}

void PixelScene::paintValues(QPainter& painter, const QTransform& toWidget, const QRectF& whole,
                             const QImage& image) const
{
    QFont font = codeFont();
    font.setPointSizeF(font.pointSizeF() - 2);
    const QFontMetrics metrics(font);
    const int lines = static_cast<int>(std::min(picture_.layout.channels, 4U));
    if (toWidget.m11() < std::max(metrics.horizontalAdvance("-0.00e-00"), lines * metrics.height()))
        return;
    painter.setFont(font);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const QPointF corner = whole.topLeft() + QPoint(x, y);
            painter.setPen(inkOn(image.pixelColor(x, y)));
            painter.drawText(toWidget.mapRect(QRectF(corner, QSizeF(1, 1))), Qt::AlignCenter,
                             valuesAt(static_cast<std::uint64_t>(corner.x()),
                                      static_cast<std::uint64_t>(corner.y()), true)
                                 .join('\n'));
        }
    }
}

void PixelScene::paintArrows(QPainter& painter, const QTransform& toWidget,
                             const QRectF& whole) const
{
    constexpr double leastSpacing = 20;
    const auto step = static_cast<std::uint64_t>(std::ceil(leastSpacing / toWidget.m11()));
    const double room = static_cast<double>(step) * toWidget.m11();
    const auto firstFrom = [=](double edge) {
        return static_cast<std::uint64_t>(edge) / step * step + step / 2;
    };
    std::map<QRgb, QList<QLineF>> strokes;
    for (std::uint64_t y = firstFrom(whole.top()); static_cast<double>(y) < whole.bottom();
         y += step) {
        for (std::uint64_t x = firstFrom(whole.left()); static_cast<double>(x) < whole.right();
             x += step) {
            const QPointF vector(picture_.valueAt(x, y, 0), picture_.valueAt(x, y, 1));
            const double length = std::hypot(vector.x(), vector.y());
            const double level = std::min(length / picture_.high, 1.0);
            if (!std::isfinite(length) || !(level * room > 1))
                continue;
            const QPointF half = vector / length * level * room * 0.5;
            const QPointF tip =
                toWidget.map(QPointF(static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5)) +
                half;
            const QPointF across(-half.y() * 0.35, half.x() * 0.35);
            const QRgb ground =
                coloursOf(picture_.colours).at(static_cast<std::size_t>(level * 255));
            strokes[qGray(ground) > 150 ? qRgb(0, 0, 0) : qRgb(255, 255, 255)]
                << QLineF(tip - 2 * half, tip) << QLineF(tip, tip - 0.7 * half + across)
                << QLineF(tip, tip - 0.7 * half - across);
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [ink, lines] : strokes) {
        painter.setPen(QColor(ink));
        painter.drawLines(lines);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

QStringList PixelScene::valuesAt(std::uint64_t x, std::uint64_t y, bool isShort) const
{
    const Series& series = picture_.series;
    const std::size_t leaves = series.leaves().size();
    QStringList values;
    for (unsigned channel = 0; channel < std::min(picture_.layout.channels, 4U); ++channel) {
        const std::uint64_t number = picture_.numberAt(x, y, channel);
        if (number / leaves >= series.array().count())
            continue;
        const Number value = series.number(number / leaves, number % leaves);
        const QString full = toQt(toText(value));
        values << (isShort && full.size() > 8 ? QString::number(toDouble(value), 'g', 3) : full);
    }
    return values;
}

std::optional<Choice> PixelScene::choiceAt(const QPoint& pixel) const
{
    const auto x = static_cast<std::uint64_t>(pixel.x());
    const auto y = static_cast<std::uint64_t>(pixel.y());
    const std::uint64_t leaves = picture_.series.leaves().size();
    QString place = QString("x %1, y %2").arg(x).arg(y);
    if (picture_.volume) {
        const auto [columns, rows] = *picture_.volume;
        const std::uint64_t index = picture_.numberAt(x, y, 0) / picture_.numbersPerPixel;
        place = QString("x %1, y %2, z %3")
                    .arg(index % columns)
                    .arg(index / columns % rows)
                    .arg(index / columns / rows);
    }
    return Choice{(picture_.numberAt(x, y, 0) - picture_.layout.stored[0]) / leaves,
                  std::max<std::uint64_t>(picture_.numbersPerPixel / leaves, 1),
                  place + ": " + valuesAt(x, y, false).join(", ")};
}

} // namespace clyde::ui
