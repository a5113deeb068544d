#include "ui/buffers/picture_view.h"

#include "ui/buffers/picture_canvas.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <cmath>

namespace clyde::ui {
namespace {

QLineEdit* makeNumberField(const char* name, const QString& tip)
{
    QLineEdit* field = makeField(name, tip);
    field->setToolTip(tip);
    field->setFixedWidth(field->fontMetrics().horizontalAdvance("-0.00000") + 12);
    return field;
}

/// What the user typed, else `fallback`, which the field then shows in grey.
double numberIn(QLineEdit& field, double fallback)
{
    field.setPlaceholderText(QString::number(fallback, 'g', 3));
    const double typed = toDouble(
        parseNumber(field.text().trimmed().replace(',', '.').toStdString()).value_or(fallback));
    return std::isfinite(typed) ? typed : fallback;
}

/// A picture is shown on its own scale, so that a dark result looks dark beside its input.
std::pair<double, double> usualRange(const Series& series, const Summary& summary)
{
    const Type& element = series.array().element;
    if (element.isNumeric() && !series.isDifference()) {
        if (element.scalar == Scalar::UChar && summary.maximum > 15)
            return {0, 255};
        if (isFloating(element.scalar) && summary.minimum >= 0 && summary.maximum > 0.1 &&
            summary.maximum < 1.001)
            return {0, 1};
    }
    return {summary.minimum, summary.maximum};
}

} // namespace

PictureView::PictureView()
    : canvas_(new PictureCanvas), controls_(new QWidget), channel_(new QComboBox),
      low_(makeNumberField("rangeLow", tr("The value shown darkest"))),
      high_(makeNumberField("rangeHigh", tr("The value shown brightest"))),
      width_(makeNumberField("pictureWidth", tr("Elements in a row"))),
      heatMap_(new QCheckBox(tr("Heat")))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(canvas_);

    channel_->setObjectName("channel");
    channel_->setAccessibleName(tr("Channel"));
    channel_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    heatMap_->setObjectName("heatMap");
    auto* bar = new FlowLayout;
    controls_->setLayout(bar);
    for (QWidget* control : std::initializer_list<QWidget*>{
             channel_, low_, high_, heatMap_, width_,
             makeIconButton("zoomOut", Symbol::ZoomOut, tr("Zoom out (the wheel, or -)"),
                            [this] { canvas_->zoomBy(0.5); }),
             makeIconButton("zoomIn", Symbol::ZoomIn, tr("Zoom in (the wheel, or +)"),
                            [this] { canvas_->zoomBy(2); }),
             makeIconButton("fit", Symbol::Fit, tr("Show the whole picture (Home)"),
                            [this] { canvas_->fit(); })})
        bar->addWidget(control);

    connect(channel_, &QComboBox::activated, this, &PictureView::redraw);
    connect(heatMap_, &QCheckBox::toggled, this, &PictureView::redraw);
    for (const QLineEdit* field : {low_, high_, width_})
        connect(field, &QLineEdit::textEdited, this, &PictureView::redraw);
}

void PictureView::showSeries(const Series& series, const Summary& summary)
{
    series_ = series;
    summary_ = summary;
    const auto layout = pictureLayoutOf(series.array());
    const std::size_t count = layout ? layout->channels : series.leaves().size();
    const QString chosen = channel_->currentText();
    channel_->clear();
    if (count > 1 && count <= 4 && series.array().element.isNumeric())
        channel_->addItem(tr("Colour"), -1);
    for (std::size_t i = 0; i < count; ++i) {
        const QString name = layout ? QString("RGBA"[i]) : toQt(series.leaves()[i].name);
        channel_->addItem(name, layout ? layout->stored.at(i) : static_cast<unsigned>(i));
    }
    channel_->setCurrentIndex(std::max(channel_->findText(chosen), 0));
    channel_->setVisible(count > 1);
    width_->setVisible(series.array().shape.size() < 2);
    redraw();
}

void PictureView::redraw()
{
    if (!series_)
        return;
    const Array& array = series_->array();
    Picture picture{*series_};
    if (const auto layout = pictureLayoutOf(array)) {
        picture.layout = *layout;
    } else {
        const std::uint64_t elements = std::max<std::uint64_t>(array.count(), 1);
        const auto count = static_cast<double>(elements);
        const double width = array.shape.size() > 1
                                 ? static_cast<double>(array.shape.back())
                                 : numberIn(*width_, std::ceil(std::sqrt(count)));
        picture.layout.width = static_cast<std::uint64_t>(std::clamp(width, 1.0, count));
        picture.layout.height = (elements - 1) / picture.layout.width + 1;
        picture.layout.channels = static_cast<unsigned>(series_->leaves().size());
    }
    picture.numbersPerPixel = picture.layout.channels;
    if (const int channel = channel_->currentData().toInt(); channel >= 0) {
        picture.layout.channels = 1;
        picture.layout.stored[0] = static_cast<unsigned>(channel);
    }
    const auto [low, high] = usualRange(*series_, summary_);
    picture.low = numberIn(*low_, low);
    picture.high = numberIn(*high_, high);
    picture.isHeatMap = heatMap_->isChecked();
    heatMap_->setEnabled(picture.layout.channels == 1);
    canvas_->showPicture(std::move(picture));
}

} // namespace clyde::ui
