#include "ui/buffers/plot_view.h"

#include "ui/style/chart_view.h"
#include "ui/style/widgets.h"

#include <QAreaSeries>
#include <QBoxLayout>

#include <QLineSeries>
#include <QValueAxis>
#include <cmath>

namespace clyde::ui {
namespace {

constexpr std::size_t mostLines = 8;
constexpr std::size_t plotColumns = 600;
constexpr double mostBins = 64;

} // namespace

PlotView::PlotView() : chart_(new QChart), horizontal_(new QValueAxis), vertical_(new QValueAxis)
{
    chart_->addAxis(horizontal_, Qt::AlignBottom);
    chart_->addAxis(vertical_, Qt::AlignLeft);
    chart_->legend()->setAlignment(Qt::AlignRight);
    vertical_->setLabelFormat("%.4g");
    vertical_->setTickCount(3);
    auto* view = new ChartView(chart_, tr("Plot"));
    view->setObjectName("plot");
    view->setRubberBand(QChartView::HorizontalRubberBand);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(view);
    connect(horizontal_, &QValueAxis::rangeChanged, this, &PlotView::plotRange,
            Qt::QueuedConnection);
    connect(horizontal_, &QValueAxis::rangeChanged, this, [this, view](double first, double last) {
        if (plotted_ && (view->underMouse() || view->hasFocus()))
            emit zoomed(first, last);
    });
}

void PlotView::zoomTo(double first, double last)
{
    if (plotted_)
        horizontal_->setRange(first, last);
}

void PlotView::showLines(const Series& series, std::optional<std::size_t> leaf)
{
    const bool keepsZoom = plotted_ && plotted_->array().count() == series.array().count();
    plotted_ = series;
    leaf_ = leaf;
    horizontal_->setLabelFormat("%.0f");
    if (!keepsZoom)
        setHorizontalRange(
            0, static_cast<double>(std::max<std::uint64_t>(series.array().count() - 1, 1)));
    plotRange(horizontal_->min(), horizontal_->max());
}

void PlotView::showCurve(const std::vector<PlotPoint>& points)
{
    plotted_.reset();
    Line line;
    for (const PlotPoint& point : points)
        line.points.emplace_back(point.index, point.value);
    // As a job, so that it replaces any that is still reading a buffer.
    job_.start(
        0, [&] { return std::vector{line}; },
        [this](const std::vector<Line>& lines) { draw(lines, false); });
    horizontal_->setLabelFormat("%.0f");
    setHorizontalRange(0, std::max(points.empty() ? 0 : points.back().index, 4.0));
}

void PlotView::setHorizontalRange(double low, double high)
{
    horizontal_->setRange(low, high);
    horizontal_->setTickCount(plotted_ && high < 4 ? static_cast<int>(high) + 1 : 5);
}

void PlotView::plotRange(double first, double last)
{
    if (!plotted_)
        return;
    const auto count = static_cast<double>(plotted_->array().count());
    const auto begin = static_cast<std::uint64_t>(std::clamp(std::floor(first), 0.0, count));
    const auto end = static_cast<std::uint64_t>(std::clamp(std::ceil(last) + 1, 0.0, count));
    const auto read = [series = *plotted_, leaf = leaf_, begin, end] {
        std::vector<Line> lines;
        for (std::size_t i = leaf.value_or(0);
             i < (leaf ? *leaf + 1 : std::min(series.leaves().size(), mostLines)); ++i) {
            Line& line = lines.emplace_back(Line{toQt(series.leaves()[i].name)});
            for (const PlotPoint& point : envelope(series, i, begin, end, plotColumns))
                line.points.emplace_back(point.index, point.value);
        }
        return lines;
    };
    job_.start(end - begin, read, [this](const std::vector<Line>& lines) { draw(lines, false); });
}

void PlotView::showHistogram(const Series& series, std::optional<std::size_t> leaf,
                             const Summary& summary)
{
    plotted_.reset();
    double low = summary.minimum;
    double high = summary.maximum;
    double bins = mostBins;
    // Whole numbers get bins of a whole width, or some bins would hold more values than others.
    if (low == high || std::ranges::none_of(series.leaves(), isFloating, &Leaf::scalar)) {
        const double width = std::ceil((high - low + 1) / mostBins);
        bins = std::ceil((high - low + 1) / width);
        low -= 0.5;
        high = low + bins * width;
    }
    const auto read = [=] {
        Line outline;
        double bin = 0;
        for (const std::uint64_t count :
             histogram(series, leaf, low, high, static_cast<std::size_t>(bins))) {
            outline.points.emplace_back(std::lerp(low, high, bin / bins),
                                        static_cast<double>(count));
            outline.points.emplace_back(std::lerp(low, high, ++bin / bins),
                                        static_cast<double>(count));
        }
        return std::vector{outline};
    };
    job_.start(series.array().count(), read, [=, this](const std::vector<Line>& lines) {
        horizontal_->setLabelFormat("%.4g");
        setHorizontalRange(low, high);
        draw(lines, true);
    });
}

void PlotView::draw(const std::vector<Line>& lines, bool isFilled)
{
    chart_->removeAllSeries();
    double low = isFilled ? 0 : HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Line& line : lines) {
        auto* curve = new QLineSeries;
        curve->replace(line.points);
        curve->setName(line.name.toHtmlEscaped());
        curve->setPointsVisible(!isFilled && line.points.size() < 100);
        QAbstractSeries* series = curve;
        if (isFilled) {
            series = new QAreaSeries(curve);
            curve->setParent(series);
        }
        chart_->addSeries(series);
        // A thicker pen makes the outline of a thousand zigzags very slow to fill.
        curve->setPen(QPen(curve->color(), 1));
        series->attachAxis(horizontal_);
        series->attachAxis(vertical_);
        for (const QPointF& point : line.points) {
            low = std::min(low, point.y());
            high = std::max(high, point.y());
        }
    }
    chart_->legend()->setVisible(lines.size() > 1);
    if (low > high)
        low = high = 0;
    const double margin = low == high ? std::max(std::abs(low) / 10, 1.0) : 0;
    vertical_->setRange(low - margin, high + margin);
    // A slow drift shows only in the later digits.
    const double digits = 2 + std::log10(std::max(-low, high) / (high - low + 2 * margin));
    vertical_->setLabelFormat(
        QString("%.%1g").arg(digits > 4 ? std::min(std::ceil(digits), 15.0) : 4));
}

} // namespace clyde::ui
