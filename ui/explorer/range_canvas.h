#pragma once

#include "model/item_values.h"

#include <QWidget>

namespace clyde::ui {

/// A picture of one slice of an NDRange. One dimension is wrapped into rows of whole groups.
/// Work-items are given by their ids without the offset.
class RangeCanvas : public QWidget {
    Q_OBJECT

public:
    RangeCanvas();

    /// `range.local` is the real local size, if that is known. Keeps the view if the size is the
    /// same.
    void showRange(const NDRange& range, const std::optional<Size3>& dataSize);
    void showSlice(std::uint64_t z);
    void mark(std::vector<Size3> items);
    /// Besides those; null for none.
    void markAll(std::shared_ptr<const FailingItems> items);
    /// Gives each work-item its colour, by its number; 0 leaves it blank.
    void shade(std::function<QRgb(std::uint64_t)> colorOf);
    /// Moves the cursor there, and into view.
    void choose(const Size3& item);
    void fit();
    void zoomBy(double factor, const QPointF& around);

    QRectF cellOf(const Size3& item) const;
    std::optional<Size3> itemAt(const QPointF& point) const;

signals:
    void pointedAt(const clyde::Size3& item);
    /// By a double click, or by Return.
    void activated(const clyde::Size3& item);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    using Cell = std::array<std::uint64_t, 2>;

    Cell placeOf(const Size3& item) const;
    QRectF boxOf(const Cell& first, const Cell& size) const;
    /// The part of the widget that the work-items below `size` cover.
    QRegion regionOf(const Size3& size) const;
    /// Calls `paint` for each block of this size that is in view.
    void forEachBlock(const Cell& size,
                      const std::function<void(const Cell&, const QRectF&)>& paint) const;
    void paintGroups(QPainter& painter) const;
    void paintItems(QPainter& painter) const;
    void paintShades(QPainter& painter) const;
    static void paintAsFailed(QPainter& painter, const QRectF& box);
    void paintFailures(QPainter& painter) const;

    NDRange range_;
    std::optional<Size3> dataSize_;
    std::uint64_t slice_ = 0;
    std::vector<Size3> marks_;
    std::shared_ptr<const FailingItems> failing_;
    std::function<QRgb(std::uint64_t)> shade_;
    std::optional<Size3> chosen_;
    /// In cells.
    Cell grid_{1, 1};
    /// Pixels for one cell, and where the first cell is.
    double scale_ = 1;
    double fittingScale_ = 1;
    QPointF origin_;
    QPointF lastDrag_;
    bool isFitted_ = true;
};

} // namespace clyde::ui
