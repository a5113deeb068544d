#include "ui/style/chart_view.h"

#include "ui/style/widgets.h"

#include <QAbstractAxis>
#include <QApplication>
#include <QGraphicsLayout>

namespace clyde::ui {

ChartView::ChartView(QChart* chart, const QString& title) : QChartView(chart)
{
    setAccessibleName(title);
    setRenderHint(QPainter::Antialiasing);
    chart->setMargins({2, 4, 8, 0});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->setBackgroundRoundness(0);
    for (QAbstractAxis* axis : chart->axes()) {
        axis->setTruncateLabels(false);
        axis->setTitleFont(font());
        axis->setLabelsFont(codeFont());
    }
    takeTheme();
}

void ChartView::changeEvent(QEvent* event)
{
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        takeTheme();
}

void ChartView::takeTheme()
{
    chart()->setBackgroundBrush(QApplication::palette().base());
    chart()->legend()->setLabelColor(colorOf(Tone::Plain));
    for (QAbstractAxis* axis : chart()->axes()) {
        axis->setLabelsColor(colorOf(Tone::Dim));
        axis->setTitleBrush(colorOf(Tone::Dim));
        axis->setGridLineColor(colorOf(Fill::Hover));
        axis->setLinePenColor(borderColor());
    }
}

} // namespace clyde::ui
