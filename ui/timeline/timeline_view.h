#pragma once

#include "model/timeline.h"

#include <QAbstractScrollArea>
#include <memory>

namespace clyde::ui {

/// Draws a program's threads and queues over time. Its work grows with its pixels, and not with the
/// number of commands.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT
public:
    TimelineView();

    void showTimeline(std::shared_ptr<const Timeline> timeline);
    const Timeline& timeline() const { return *timeline_; }
    std::optional<Timeline::Place> chosen() const { return chosen_; }
    /// Brings it into view, large enough to be seen.
    void reveal(Timeline::Place place);

    /// Above 1, it goes closer. What is at `x` stays there.
    void zoom(double factor, double x);
    void zoom(double factor);
    void fit();
    /// In the viewport.
    QRectF rectOf(Timeline::Place place) const;
    /// "blur, launch 7: 1.2 ms".
    QString describe(Timeline::Place place) const;

signals:
    void chosenChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    bool viewportEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int rowHeight() const;
    int titleWidth() const;
    double plotWidth() const;
    double xOf(std::int64_t time) const;
    std::int64_t timeAt(double x) const;
    std::optional<Timeline::Place> placeAt(const QPointF& point) const;
    void showRange(double start, double length);
    void choose(std::optional<Timeline::Place> place);
    void step(int rows, int spans);

    void drawRuler(QPainter& painter) const;
    void drawRow(QPainter& painter, std::uint32_t row) const;
    void drawArrows(QPainter& painter) const;

    std::shared_ptr<const Timeline> timeline_;
    /// What is in view, in nanoseconds.
    double start_ = 0;
    double length_ = 1;
    std::optional<Timeline::Place> chosen_;
    QPointF pressedAt_;
    double startAtPress_ = 0;
    bool isDragging_ = false;
};

} // namespace clyde::ui
