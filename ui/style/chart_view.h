#pragma once

#include <QChartView>

namespace clyde::ui {

/// A chart with no frame, in the colours of the window's theme.
class ChartView : public QChartView {
public:
    /// `chart` has its axes already, and becomes the view's.
    ChartView(QChart* chart, const QString& title);

protected:
    void changeEvent(QEvent* event) override;

private:
    void takeTheme();
};

} // namespace clyde::ui
