#pragma once

#include "model/launch.h"
#include "ui/buffers/pixel_scene.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;

namespace clyde::ui {

class PictureCanvas;

/// A buffer as a picture, as arrows or as points, with its legend and with the controls for its
/// channels, range, slice and zoom.
class PictureView : public QWidget {
    Q_OBJECT
public:
    enum class Form { Pixels, Arrows, Points };
    struct Shown {
        Series series;
        /// It gives the range, unless the user or the launch has.
        Summary summary;
    };

    PictureView();

    /// This view's own controls, for the viewer's bar.
    QWidget* controls() const { return controls_; }
    PictureCanvas& canvas() const { return *canvas_; }
    /// Its colours and range hold until the user chooses others.
    void setUsual(const ViewSettings& usual);
    /// The colours and the range, as far as they have been chosen.
    ViewSettings settings() const;
    /// With `before`, a wipe between the two.
    void showSeries(Form form, Shown shown, std::optional<Shown> before = std::nullopt);
    /// What is on the screen, without its margins.
    QImage snapshot();

private:
    QWidget* makeSliceRow();
    void listChannels();
    void redraw();
    void drawPoints(const Series& series);
    Picture pictureOf(const Shown& shown);
    void takeSlice(Picture& picture);

    Form form_ = Form::Pixels;
    std::optional<Shown> shown_;
    std::optional<Shown> before_;
    ViewSettings usual_;
    bool areColoursChosen_ = false;
    /// Of the points. It stays while they move.
    std::optional<QRectF> extent_;
    PictureCanvas* canvas_;
    Legend* legend_;
    QWidget* controls_;
    QComboBox* channel_;
    QComboBox* upwards_;
    QLineEdit* low_;
    QLineEdit* high_;
    QLineEdit* width_;
    QComboBox* colours_;
    QComboBox* axis_;
    QSlider* slice_;
    QLabel* sliceNumber_;
    QWidget* sliceRow_;
};

} // namespace clyde::ui
