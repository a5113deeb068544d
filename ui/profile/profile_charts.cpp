#include "ui/profile/profile_charts.h"

#include "ui/style/chart_view.h"
#include "ui/style/widgets.h"

#include <QAreaSeries>
#include <QLabel>
#include <QLineSeries>
#include <QLogValueAxis>
#include <QPainter>
#include <QScatterSeries>
#include <QValueAxis>

namespace clyde::ui {
namespace {

QWidget* viewOf(const QString& title, const QList<QAbstractSeries*>& all, QAbstractAxis* across,
                QAbstractAxis* up)
{
    auto* chart = new QChart;
    chart->legend()->hide();
    chart->addAxis(across, Qt::AlignBottom);
    chart->addAxis(up, Qt::AlignLeft);
    for (QAbstractSeries* series : all) {
        chart->addSeries(series);
        series->attachAxis(across);
        series->attachAxis(up);
    }
    return new ChartView(chart, title);
}

template <typename Axis>
Axis* makeAxis(const QString& title, double low, double high)
{
    auto* axis = new Axis;
    axis->setTitleText(title);
    axis->setRange(low, high);
    axis->setLabelFormat("%.4g");
    return axis;
}

/// One row for each command: faint while it is queued, stronger once submitted, solid while it
/// runs.
class Timeline final : public QWidget {
public:
    explicit Timeline(std::vector<TimelineEntry> entries) : entries_(std::move(entries))
    {
        setAccessibleName(tr("Timeline"));
        setMinimumHeight(static_cast<int>(entries_.size() + 1) * (fontMetrics().height() + 2));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), palette().base());
        const int row =
            std::min(height() / static_cast<int>(entries_.size() + 1), 2 * fontMetrics().height());
        const int left = std::min(width() / 4, 170);
        const int right = width() - 90;
        const auto end =
            static_cast<double>(std::max<std::uint64_t>(entries_.back().times.ended, 1));
        int top = 0;
        const auto bar = [&](std::uint64_t from, std::uint64_t to, QColor color, int alpha) {
            color.setAlpha(alpha);
            const double scale = (right - left) / end;
            painter.fillRect(
                QRectF(left + static_cast<double>(from) * scale, top + 3,
                       std::max((static_cast<double>(to) - static_cast<double>(from)) * scale, 2.0),
                       row - 6),
                color);
        };
        for (const auto& [name, times, isKernel] : entries_) {
            const QColor color = isKernel ? colorOf(Tone::Link) : QColor(0x2E, 0x9E, 0x4F);
            bar(times.queued, times.submitted, color, 50);
            bar(times.submitted, times.started, color, 110);
            bar(times.started, times.ended, color, 255);
            painter.drawText(QRect(6, top, left - 12, row), Qt::AlignVCenter,
                             fontMetrics().elidedText(toQt(name), Qt::ElideRight, left - 12));
            painter.drawText(
                QRect(right, top, 84, row), Qt::AlignVCenter | Qt::AlignRight,
                toQt(durationText(static_cast<double>(times.ended - times.started) / 1e6)));
            top += row;
        }
        painter.setPen(colorOf(Tone::Dim));
        painter.drawText(QRect(left, top, right - left, row), Qt::AlignCenter,
                         tr("%1 in all. Faint: queued; lighter: submitted; solid: running.")
                             .arg(toQt(durationText(end / 1e6))));
    }

private:
    std::vector<TimelineEntry> entries_;
};

} // namespace

QWidget* makeHistogram(const std::vector<Distribution::Bin>& bins, const QString& across,
                       const QString& counted)
{
    auto* outline = new QLineSeries;
    for (const Distribution::Bin& bin : bins)
        *outline << QPointF(bin.from, static_cast<double>(bin.count))
                 << QPointF(bin.to, static_cast<double>(bin.count));
    auto* area = new QAreaSeries(outline);
    outline->setParent(area);
    auto* up = makeAxis<QValueAxis>(
        counted, 0,
        static_cast<double>(std::ranges::max(bins, {}, &Distribution::Bin::count).count));
    up->setTickCount(2);
    return viewOf(QObject::tr("Histogram"), {area},
                  makeAxis<QValueAxis>(across, bins.front().from, bins.back().to), up);
}

QWidget* makeTimeline(const std::vector<TimelineEntry>& entries)
{
    return new Timeline(entries);
}

QWidget* makeRoofline(const Profile& profile)
{
    const Peaks rates = profile.rates();
    if (!profile.peaks || rates.flops == 0 || rates.bytes == 0)
        return makeHint(QObject::tr("A roofline needs a kernel with both floating-point operations "
                                    "and global memory accesses. The summary gives its rates."));
    const Peaks& peaks = *profile.peaks;
    const double ridge = peaks.flops / peaks.bytes;
    const double intensity = rates.flops / rates.bytes;
    const auto decadeBelow = [](double value) {
        return std::pow(10, std::floor(std::log10(value)));
    };
    const double left = decadeBelow(std::min(ridge, intensity) / 2);
    const double right = decadeBelow(std::max(ridge, intensity) * 20);
    auto* roof = new QLineSeries;
    *roof << QPointF(left, left * peaks.bytes / 1e9) << QPointF(ridge, peaks.flops / 1e9)
          << QPointF(right, peaks.flops / 1e9);
    auto* launch = new QScatterSeries;
    *launch << QPointF(intensity, rates.flops / 1e9);
    launch->setMarkerSize(11);
    launch->setColor(QColor(0xE8, 0x6A, 0x20));
    return viewOf(
        QObject::tr("Roofline"), {roof, launch},
        makeAxis<QLogValueAxis>(
            QObject::tr("flop for each byte of global memory, before any cache"), left, right),
        makeAxis<QLogValueAxis>("Gflop/s",
                                decadeBelow(std::min(left * peaks.bytes, rates.flops) / 1e9),
                                decadeBelow(std::max(peaks.flops, rates.flops) * 12 / 1e9)));
}

} // namespace clyde::ui
