#pragma once

#include "data/compare/series.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace clyde::ui {

class PictureCanvas;

/// A buffer as a picture or a heat map, with the controls for its channels, range and zoom.
class PictureView : public QWidget {
    Q_OBJECT
public:
    PictureView();

    /// This view's own controls, for the viewer's bar.
    QWidget* controls() const { return controls_; }
    PictureCanvas& canvas() const { return *canvas_; }
    /// `summary` gives the range, unless the user has.
    void showSeries(const Series& series, const Summary& summary);

private:
    void redraw();

    std::optional<Series> series_;
    Summary summary_;
    PictureCanvas* canvas_;
    QWidget* controls_;
    QComboBox* channel_;
    QLineEdit* low_;
    QLineEdit* high_;
    QLineEdit* width_;
    QCheckBox* heatMap_;
};

} // namespace clyde::ui
