#include "ui/timeline/timeline_view.h"

#include "model/profile.h"
#include "model/text.h"
#include "ui/style/widgets.h"

#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <cmath>

namespace clyde::ui {
namespace {

using Kind = Timeline::Kind;
using Place = Timeline::Place;
using Span = Timeline::Span;

constexpr int scrollSteps = 1 << 30;
constexpr double shortestView = 500;

QColor fillOf(const Span& span)
{
    // Kernels differ in hue, so that the pattern of a loop shows.
    if (span.kind == Kind::Launch)
        return QColor::fromHsl(static_cast<int>(200 + span.name * 47 % 130), 150,
                               isDarkTheme() ? 105 : 180);
    if (span.kind == Kind::Transfer)
        return themed(0x7fd0a0, 0x2b7a50);
    if (span.kind == Kind::Build)
        return themed(0xf0c674, 0x8a6a1e);
    return span.kind == Kind::Wait ? themed(0xf0a8a0, 0x94463e) : themed(0xb8bec8, 0x5a616c);
}

QString timeText(double nanoseconds)
{
    return toQt(durationText(nanoseconds / 1e6));
}

} // namespace

TimelineView::TimelineView() : timeline_(std::make_shared<Timeline>())
{
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(
        tr("Arrow keys choose a command, plus and minus zoom, and 0 shows all"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
}

void TimelineView::showTimeline(std::shared_ptr<const Timeline> timeline)
{
    timeline_ = std::move(timeline);
    choose(std::nullopt);
    fit();
}

int TimelineView::rowHeight() const
{
    return fontMetrics().height() + 12;
}

int TimelineView::titleWidth() const
{
    return fontMetrics().averageCharWidth() * 22;
}

double TimelineView::plotWidth() const
{
    return std::max(viewport()->width() - titleWidth(), 1);
}

double TimelineView::xOf(std::int64_t time) const
{
    return titleWidth() + (static_cast<double>(time) - start_) / length_ * plotWidth();
}

std::int64_t TimelineView::timeAt(double x) const
{
    return std::llround(start_ + (x - titleWidth()) / plotWidth() * length_);
}

QRectF TimelineView::rectOf(Place place) const
{
    const Span& span = timeline_->at(place);
    const double left = std::max(xOf(span.start), -1e4);
    const double top =
        (static_cast<int>(place.row) + 1) * rowHeight() - verticalScrollBar()->value();
    return {left, top + 3, std::max(std::min(xOf(span.end), 1e5) - left, 1.0), rowHeight() - 6.0};
}

std::optional<Place> TimelineView::placeAt(const QPointF& point) const
{
    const int row = (static_cast<int>(point.y()) + verticalScrollBar()->value()) / rowHeight() - 1;
    if (point.y() < rowHeight() || point.x() < titleWidth() || row >= std::ssize(timeline_->rows))
        return std::nullopt;
    const Timeline::Row& all = timeline_->rows[static_cast<std::size_t>(row)];
    for (const double reach : {0, 3})
        if (const auto near = all.between(timeAt(point.x() - reach), timeAt(point.x() + reach));
            !near.empty())
            return Place{static_cast<std::uint32_t>(row),
                         static_cast<std::uint32_t>(&near[near.size() / 2] - all.spans.data())};
    return std::nullopt;
}

QString TimelineView::describe(Place place) const
{
    const Span& span = timeline_->at(place);
    QString name = toQt(timeline_->names[span.name]);
    if (span.kind == Kind::Launch)
        name = tr("%1, launch %2").arg(name, QString::number(span.detail));
    else if (span.detail != 0)
        name += ", " + toQt(sizeInWords(span.detail));
    else if (span.kind == Kind::Call && !timeline_->rows[place.row].isQueue)
        name = tr("The call of %1").arg(name);
    return tr("%1: %2, from %3")
        .arg(name, timeText(static_cast<double>(span.end - span.start)),
             timeText(static_cast<double>(span.start)));
}

void TimelineView::showRange(double start, double length)
{
    const double whole = std::max(static_cast<double>(timeline_->length), shortestView);
    length_ = std::clamp(length, shortestView, whole);
    start_ = std::clamp(start, 0.0, whole - length_);
    QScrollBar& bar = *horizontalScrollBar();
    const QSignalBlocker quiet(bar);
    bar.setPageStep(std::max(static_cast<int>(length_ / whole * scrollSteps), 1));
    bar.setSingleStep(std::max(bar.pageStep() / 8, 1));
    bar.setRange(0, scrollSteps - bar.pageStep());
    bar.setValue(static_cast<int>(start_ / whole * scrollSteps));
    verticalScrollBar()->setRange(
        0, std::max((static_cast<int>(timeline_->rows.size()) + 1) * rowHeight() -
                        viewport()->height(),
                    0));
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(rowHeight());
    viewport()->update();
}

void TimelineView::zoom(double factor, double x)
{
    const double share = std::clamp((x - titleWidth()) / plotWidth(), 0.0, 1.0);
    const double length = std::max(length_ / factor, shortestView);
    showRange(start_ + share * (length_ - length), length);
}

void TimelineView::zoom(double factor)
{
    const double middle = titleWidth() + plotWidth() / 2;
    const double x = chosen_ ? rectOf(*chosen_).center().x() : middle;
    zoom(factor, std::abs(x - middle) <= plotWidth() / 2 ? x : middle);
}

void TimelineView::fit()
{
    showRange(0, static_cast<double>(timeline_->length));
}

void TimelineView::reveal(Place place)
{
    const Span& span = timeline_->at(place);
    const auto own = static_cast<double>(span.end - span.start);
    const double length =
        own * plotWidth() < length_ * 4 ? std::max(own * 12, 20 * shortestView) : length_;
    if (length != length_ || xOf(span.end) < titleWidth() || xOf(span.start) > viewport()->width())
        showRange(static_cast<double>(span.start) + (std::min(own, length) - length) / 2, length);
    const int top = static_cast<int>(place.row) * rowHeight();
    verticalScrollBar()->setValue(std::min(
        std::max(verticalScrollBar()->value(), top + 2 * rowHeight() - viewport()->height()), top));
    choose(place);
}

void TimelineView::choose(std::optional<Place> place)
{
    chosen_ = place;
    viewport()->update();
    emit chosenChanged();
}

void TimelineView::step(int rows, int spans)
{
    if (timeline_->rows.empty())
        return;
    const Place from = chosen_.value_or(Place());
    const auto row = static_cast<std::uint32_t>(std::clamp<std::int64_t>(
        std::int64_t{from.row} + rows, 0, std::ssize(timeline_->rows) - 1));
    const Timeline::Row& all = timeline_->rows[row];
    const std::int64_t index =
        row == from.row
            ? std::int64_t{from.index} + (chosen_ ? spans : 0)
            : all.between(timeline_->at(from).start, INT64_MAX).data() - all.spans.data();
    reveal({row, static_cast<std::uint32_t>(
                     std::clamp<std::int64_t>(index, 0, std::ssize(all.spans) - 1))});
}

void TimelineView::drawRuler(QPainter& painter) const
{
    painter.fillRect(0, 0, viewport()->width(), rowHeight(), colorOf(Fill::Margin));
    const double least = length_ / plotWidth() * fontMetrics().averageCharWidth() * 16;
    double step = std::pow(10, std::floor(std::log10(least)));
    step *= step * 2 >= least ? 2 : (step * 5 >= least ? 5 : 10);
    const double unit = step >= 1e8 ? 1e9 : 1e6;
    const int digits = std::max(static_cast<int>(std::ceil(std::log10(unit / step) - 1e-9)), 0);
    for (auto mark = static_cast<std::int64_t>(std::ceil(start_ / step));
         static_cast<double>(mark) * step <= start_ + length_; ++mark) {
        const double time = static_cast<double>(mark) * step;
        const double x = xOf(std::llround(time));
        painter.setPen(borderColor());
        painter.drawLine(QLineF(x, 6, x, rowHeight()));
        painter.setPen(colorOf(Tone::Dim));
        const QString text =
            QString::number(time / unit, 'f', digits) + (unit == 1e9 ? " s" : " ms");
        if (x + 4 + fontMetrics().horizontalAdvance(text) <= viewport()->width())
            painter.drawText(QRectF(x + 4, 0, 400, rowHeight()), Qt::AlignVCenter, text);
    }
}

void TimelineView::drawRow(QPainter& painter, std::uint32_t row) const
{
    const Timeline::Row& all = timeline_->rows[row];
    const std::int64_t last = timeAt(viewport()->width());
    for (std::span<const Span> left = all.between(timeAt(titleWidth()), last); !left.empty();) {
        const Span& span = left.front();
        QRectF rect = rectOf({row, static_cast<std::uint32_t>(&span - all.spans.data())});
        rect.setLeft(std::floor(std::max<double>(rect.left(), titleWidth())));
        rect.setRight(std::max(std::floor(rect.right()), rect.left() + 1));
        // Of those that end in the same pixel, the first stands for all.
        const auto next =
            std::ranges::lower_bound(left.subspan(1), timeAt(rect.right()), {}, &Span::end);
        const QColor fill = fillOf(span);
        painter.fillRect(rect.adjusted(0, 0, rect.width() > 3 ? -1 : 0, 0), fill);
        if (rect.width() > 5 * fontMetrics().averageCharWidth()) {
            const QRectF room = rect.intersected(viewport()->rect()).adjusted(4, 0, -4, 0);
            painter.setPen(inkOn(fill));
            painter.drawText(
                room, Qt::AlignVCenter,
                fontMetrics().elidedText(toQt(timeline_->names[span.name]).remove("clEnqueue"),
                                         Qt::ElideRight, static_cast<int>(room.width())));
        }
        left = {next, left.end()};
    }
}

void TimelineView::drawArrows(QPainter& painter) const
{
    const auto inView = timeline_->arrowsBetween(timeAt(titleWidth()), timeAt(viewport()->width()));
    // More would only hide the rest; the chosen command's are among those that end near it.
    const bool showsAll = static_cast<double>(inView.size()) * 24 <= plotWidth();
    if (!showsAll && !chosen_)
        return;
    const auto arrows =
        showsAll ? inView : timeline_->arrowsBetween(timeline_->at(*chosen_).start, INT64_MAX);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Timeline::Arrow& arrow : arrows.first(std::min<std::size_t>(arrows.size(), 4096))) {
        const bool isChosen = arrow.from == chosen_ || arrow.to == chosen_;
        if (!showsAll && !isChosen)
            continue;
        const QRectF from = rectOf(arrow.from);
        const QRectF to = rectOf(arrow.to);
        const bool goesUp = to.top() < from.top();
        const QPointF tail(from.right(), from.center().y());
        const QPointF head(std::min(xOf(timeline_->headOf(arrow)), 1e5),
                           to.top() == from.top() ? to.center().y()
                                                  : (goesUp ? to.bottom() : to.top()));
        const QLineF line(head, tail);
        if (line.length() < 4)
            continue;
        const QColor ink = colorOf(isChosen ? Tone::Link : Tone::Plain);
        painter.setPen(QPen(ink, isChosen ? 2 : 1));
        painter.setBrush(ink);
        painter.drawLine(line);
        painter.drawPolygon(QPolygonF({head, head + QLineF::fromPolar(7, line.angle() + 22).p2(),
                                       head + QLineF::fromPolar(7, line.angle() - 22).p2()}));
    }
}

void TimelineView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), colorOf(Fill::Base));
    if (timeline_->rows.empty()) {
        painter.setPen(colorOf(Tone::Dim));
        return painter.drawText(viewport()->rect(), Qt::AlignCenter,
                                tr("Each thread and queue of the program gets a row here."));
    }
    painter.fillRect(0, 0, titleWidth(), viewport()->height(), colorOf(Fill::Margin));
    for (auto row = static_cast<std::uint32_t>(verticalScrollBar()->value() / rowHeight());
         row < timeline_->rows.size(); ++row) {
        const double top = rectOf({row, 0}).top() - 3;
        if (top > viewport()->height())
            break;
        painter.setPen(borderColor());
        painter.drawLine(QLineF(0, top + rowHeight(), viewport()->width(), top + rowHeight()));
        painter.setPen(colorOf(Tone::Plain));
        painter.drawText(QRectF(panelMargin, top, titleWidth(), rowHeight()), Qt::AlignVCenter,
                         fontMetrics().elidedText(toQt(timeline_->rows[row].title), Qt::ElideRight,
                                                  titleWidth() - 2 * panelMargin));
        drawRow(painter, row);
    }
    drawRuler(painter);
    painter.setClipRect(titleWidth(), rowHeight(), viewport()->width(), viewport()->height());
    drawArrows(painter);
    painter.setPen(QPen(colorOf(Tone::Plain), 2));
    painter.setBrush(Qt::NoBrush);
    if (chosen_)
        painter.drawRect(rectOf(*chosen_).adjusted(-1, -1, 0, 1));
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/)
{
    showRange(start_, length_);
}

void TimelineView::scrollContentsBy(int dx, int /*dy*/)
{
    if (dx != 0)
        start_ =
            static_cast<double>(timeline_->length) * horizontalScrollBar()->value() / scrollSteps;
    viewport()->update();
}

bool TimelineView::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto& help = *static_cast<QHelpEvent*>(event);
    const auto row =
        static_cast<std::size_t>((help.y() + verticalScrollBar()->value()) / rowHeight() - 1);
    QString text = help.x() < titleWidth() && row < timeline_->rows.size()
                       ? toQt(timeline_->rows[row].title)
                       : "";
    if (const auto place = placeAt(help.pos()))
        text = describe(*place);
    QToolTip::showText(help.globalPos(), text.isEmpty() ? text : plainToolTip(text), this);
    return true;
}

void TimelineView::wheelEvent(QWheelEvent* event)
{
    const QPointF turn = QPointF(event->angleDelta()) / 120;
    if (event->position().x() < titleWidth())
        QAbstractScrollArea::wheelEvent(event);
    else if (std::abs(turn.x()) > std::abs(turn.y()) ||
             event->modifiers().testFlag(Qt::ShiftModifier))
        showRange(start_ - (turn.x() + turn.y()) * length_ / 8, length_);
    else
        zoom(std::pow(1.5, turn.y()), event->position().x());
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    pressedAt_ = event->position();
    startAtPress_ = start_;
    isDragging_ = false;
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    const double moved = event->position().x() - pressedAt_.x();
    isDragging_ = isDragging_ || std::abs(moved) >= QApplication::startDragDistance();
    if (isDragging_ && event->buttons() != Qt::NoButton)
        showRange(startAtPress_ - moved / plotWidth() * length_, length_);
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event)
{
    if (!isDragging_)
        choose(placeAt(event->position()));
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event)
{
    // The release that follows is over something else.
    isDragging_ = true;
    if (const auto place = placeAt(event->position())) {
        const Span& span = timeline_->at(*place);
        const double length =
            std::max(static_cast<double>(span.end - span.start) * 3, shortestView);
        showRange(static_cast<double>(span.start) - length / 3, length);
        choose(place);
    }
    pressedAt_ = event->position();
    startAtPress_ = start_;
}

void TimelineView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 0.5 : 2);
    else if (key == Qt::Key_0 || key == Qt::Key_Home)
        fit();
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        step(0, key == Qt::Key_Left ? -1 : 1);
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        step(key == Qt::Key_Up ? -1 : 1, 0);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

} // namespace clyde::ui
