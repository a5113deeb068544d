#pragma once

#include "data/compare/series.h"
#include "ui/jobs/latest_job.h"

#include <QWidget>

class QChart;
class QValueAxis;

namespace clyde::ui {

/// A buffer's values against their index, or their histogram. In a line plot, dragging zooms in
/// and a right click zooms out.
class PlotView : public QWidget {
    Q_OBJECT
public:
    PlotView();

    /// `leaf` chooses one lane or field; nothing takes all.
    void showLines(const Series& series, std::optional<std::size_t> leaf);
    void showHistogram(const Series& series, std::optional<std::size_t> leaf,
                       const Summary& summary);

    /// One line that is given whole, such as a total over the frames.
    void showCurve(const std::vector<PlotPoint>& points);
    /// It is still reading the last buffer that it was given.
    bool isBusy() const { return job_.isBusy(); }

    /// Of the lines, if they are shown.
    void zoomTo(double first, double last);

signals:
    void zoomed(double first, double last);

private:
    struct Line {
        QString name;
        QList<QPointF> points;
    };

    void plotRange(double first, double last);
    void draw(const std::vector<Line>& lines, bool isFilled);
    void setHorizontalRange(double low, double high);

    QChart* chart_;
    QValueAxis* horizontal_;
    QValueAxis* vertical_;
    /// Set while lines are shown, which are read again for each zoom.
    std::optional<Series> plotted_;
    std::optional<std::size_t> leaf_;
    LatestJob job_;
};

} // namespace clyde::ui
