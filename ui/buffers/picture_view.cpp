#include "ui/buffers/picture_view.h"

#include "ui/buffers/picture_canvas.h"
#include "ui/buffers/point_scene.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QSlider>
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

ColourMap colourMapNamed(const std::string& name)
{
    const auto found = std::ranges::find(colourMapNames(), name);
    return static_cast<ColourMap>(found != colourMapNames().end() ? found - colourMapNames().begin()
                                                                  : 0);
}

/// Where each of the chooser's channels is among a pixel's numbers; nothing for all in colour.
std::vector<std::pair<QString, std::optional<unsigned>>> channelsOf(const Series& series)
{
    const auto layout = pictureLayoutOf(series.array());
    const std::size_t count =
        layout ? layout->channels : std::min<std::size_t>(series.leaves().size(), 1024);
    std::vector<std::pair<QString, std::optional<unsigned>>> channels;
    if (count > 1 && count <= 4 && series.array().element.isNumeric())
        channels.emplace_back(PictureView::tr("Colour"), std::nullopt);
    for (unsigned i = 0; i < count; ++i)
        channels.emplace_back(layout ? QString("RGBA"[i]) : toQt(series.leaves()[i].name),
                              layout ? layout->stored.at(i) : i);
    return channels;
}

} // namespace

PictureView::PictureView()
    : canvas_(new PictureCanvas), legend_(new Legend), controls_(new QWidget),
      channel_(makeChooser("channel", tr("Channel, or x of the points"), 6)),
      upwards_(makeChooser("upwards", tr("y of the points"), 6)),
      low_(makeNumberField("rangeLow", tr("The lowest value of the range"))),
      high_(makeNumberField("rangeHigh", tr("The highest value of the range"))),
      width_(makeNumberField("pictureWidth", tr("Elements in a row"))),
      colours_(makeChooser("colours", tr("Colour map"), 6)),
      axis_(makeChooser("sliceAxis", tr("The axis along which the volume is sliced"), 1)),
      slice_(new QSlider(Qt::Horizontal)), sliceNumber_(makePlainLabel({})),
      sliceRow_(makeSliceRow())
{
    QBoxLayout* column = makeColumn(*this, 0);
    column->setSpacing(0);
    column->addWidget(canvas_, 1);
    column->addWidget(legend_);
    column->addWidget(sliceRow_);

    setChoices(*colours_, {tr("Grey"), tr("Heat"), tr("Signed")}, 0);
    auto* bar = new FlowLayout;
    controls_->setLayout(bar);
    for (QWidget* control : std::initializer_list<QWidget*>{
             channel_, upwards_, low_, high_, colours_, width_,
             makeIconButton("zoomOut", Symbol::ZoomOut, tr("Zoom out (the wheel, or -)"),
                            [this] { canvas_->zoomBy(0.5); }),
             makeIconButton("zoomIn", Symbol::ZoomIn, tr("Zoom in (the wheel, or +)"),
                            [this] { canvas_->zoomBy(2); }),
             makeIconButton("fit", Symbol::Fit, tr("Show the whole picture (Home)"),
                            [this] { canvas_->fit(); })})
        bar->addWidget(control);

    const auto measureAgain = [this] {
        extent_.reset();
        redraw();
    };
    connect(colours_, &QComboBox::activated, this, [this] { areColoursChosen_ = true; });
    for (QComboBox* chooser : {channel_, upwards_, colours_, axis_}) {
        chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(chooser, &QComboBox::activated, this, measureAgain);
    }
    connect(canvas_, &PictureCanvas::fitted, this, measureAgain);
    for (const QLineEdit* field : {low_, high_, width_})
        connect(field, &QLineEdit::textEdited, this, &PictureView::redraw);
}

QWidget* PictureView::makeSliceRow()
{
    setChoices(*axis_, {"z", "y", "x"}, 0);
    slice_->setObjectName("slice");
    slice_->setAccessibleName(tr("Slice"));
    slice_->setMaximum(0);
    connect(slice_, &QSlider::valueChanged, this, &PictureView::redraw);
    auto* row = new QWidget;
    row->setLayout(makeRow({axis_, slice_, sliceNumber_}, 1));
    return row;
}

void PictureView::setUsual(const ViewSettings& usual)
{
    if (usual == usual_)
        return;
    usual_ = usual;
    areColoursChosen_ = false;
    extent_.reset();
    redraw();
}

ViewSettings PictureView::settings() const
{
    ViewSettings chosen{.range = usual_.range};
    if (colours_->isEnabled())
        chosen.colours = colourMapNames().at(static_cast<std::size_t>(colours_->currentIndex()));
    if (!low_->text().isEmpty() || !high_->text().isEmpty()) {
        const auto read = [](QLineEdit& field) {
            return numberIn(field, field.placeholderText().toDouble());
        };
        if (read(*low_) < read(*high_))
            chosen.range = {read(*low_), read(*high_)};
    }
    return chosen;
}

void PictureView::showSeries(Form form, Shown shown, std::optional<Shown> before)
{
    const Array& array = shown.series.array();
    const bool isAnother = !shown_ || form != form_ ||
                           shown_->series.array().element != array.element ||
                           shown_->series.array().shape != array.shape;
    // Points that a first step has yet to place tell nothing of their extent.
    if (isAnother || shown_->series.array().isZero)
        extent_.reset();
    form_ = form;
    shown_ = std::move(shown);
    before_ = std::move(before);
    if (isAnother)
        listChannels();
    redraw();
}

void PictureView::listChannels()
{
    const Series& series = shown_.value().series;
    QStringList names;
    if (form_ == Form::Points)
        names = coordinatesOf(series.array());
    else
        for (const auto& [name, place] : channelsOf(series))
            names << name;
    for (const auto& [chooser, usual] : {std::pair(channel_, 0), {upwards_, 1}}) {
        const auto kept = static_cast<int>(names.indexOf(chooser->currentText()));
        setChoices(*chooser, names, kept >= 0 && form_ != Form::Points ? kept : usual);
    }
    channel_->setVisible(names.size() > 1 && form_ != Form::Arrows);
    upwards_->setVisible(form_ == Form::Points);
    colours_->setVisible(form_ != Form::Points);
    width_->setVisible(series.array().shape.size() < 2 && form_ != Form::Points);
}

void PictureView::redraw()
{
    if (!shown_)
        return;
    if (form_ == Form::Points)
        return drawPoints(shown_->series);
    const bool isDifference = shown_->series.isDifference();
    if (!areColoursChosen_)
        colours_->setCurrentIndex(
            static_cast<int>(isDifference ? ColourMap::Signed
                                          : (form_ == Form::Arrows && usual_.colours.empty()
                                                 ? ColourMap::Heat
                                                 : colourMapNamed(usual_.colours))));
    auto before = before_ ? std::make_unique<PixelScene>(pictureOf(*before_)) : nullptr;
    Picture picture = pictureOf(*shown_);
    const bool hasMap = picture.layout.channels == 1 || picture.hasArrows;
    colours_->setEnabled(hasMap);
    legend_->setVisible(hasMap);
    legend_->showRange(picture.colours, picture.low, picture.high);
    canvas_->showScene(std::make_unique<PixelScene>(std::move(picture)), std::move(before));
}

void PictureView::drawPoints(const Series& series)
{
    auto scene =
        std::make_unique<PointScene>(series, channel_->currentIndex(), upwards_->currentIndex());
    if (!extent_)
        extent_ = scene->usualExtent();
    const std::array usual = usual_.range.value_or(std::array{extent_->left(), extent_->right()});
    const double low = numberIn(*low_, usual[0]);
    const double high = numberIn(*high_, usual[1]);
    const bool isGiven =
        (usual_.range || !low_->text().isEmpty() || !high_->text().isEmpty()) && low < high;
    const QRectF extent = isGiven ? QRectF(QPointF(low, low), QPointF(high, high)) : *extent_;
    scene->setExtent(extent);
    sliceRow_->hide();
    legend_->show();
    legend_->showText(tr("%1 %2 to %3   %4 %5 to %6")
                          .arg(channel_->currentText())
                          .arg(extent.left(), 0, 'g', 3)
                          .arg(extent.right(), 0, 'g', 3)
                          .arg(upwards_->currentText())
                          .arg(extent.top(), 0, 'g', 3)
                          .arg(extent.bottom(), 0, 'g', 3));
    canvas_->showScene(std::move(scene));
}

Picture PictureView::pictureOf(const Shown& shown)
{
    const Array& array = shown.series.array();
    Picture picture{shown.series};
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
        picture.layout.channels = static_cast<unsigned>(shown.series.leaves().size());
    }
    picture.numbersPerPixel = picture.layout.channels;
    picture.rowStep = picture.layout.width;
    takeSlice(picture);
    picture.hasArrows = form_ == Form::Arrows;
    const auto channels = channelsOf(shown.series);
    const auto chosen =
        std::ranges::find(channels, channel_->currentText(), [](auto& each) { return each.first; });
    if (const auto place = (chosen != channels.end() ? *chosen : channels.at(0)).second;
        place && !picture.hasArrows) {
        picture.layout.channels = 1;
        picture.layout.stored[0] = *place;
    }
    picture.colours = static_cast<ColourMap>(colours_->currentIndex());
    auto [low, high] = picture.hasArrows ? std::pair(0.0, picture.longestVector())
                                         : usualRange(shown.series, shown.summary);
    if (picture.colours == ColourMap::Signed && picture.layout.channels == 1) {
        high = std::max(-low, high) > 0 ? std::max(-low, high) : 1;
        low = -high;
    }
    if (usual_.range && !shown.series.isDifference())
        std::tie(low, high) = std::tuple_cat(*usual_.range);
    picture.low = numberIn(*low_, low);
    picture.high = numberIn(*high_, high);
    return picture;
}

void PictureView::takeSlice(Picture& picture)
{
    const Array& array = picture.series.array();
    const bool endsInChannels = picture.numbersPerPixel > picture.series.leaves().size();
    const std::size_t axes = array.shape.size() - (endsInChannels ? 1 : 0);
    const std::uint64_t rows = axes > 2 ? array.shape[axes - 2] : picture.layout.height;
    const std::uint64_t columns = picture.layout.width;
    sliceRow_->setVisible(rows < picture.layout.height);
    if (rows == picture.layout.height)
        return;
    // Each axis as its length and its step: z, y, x.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> rest{
        {picture.layout.height / rows, rows * columns}, {rows, columns}, {columns, 1}};
    const auto [length, step] = rest.at(static_cast<std::size_t>(axis_->currentIndex()));
    rest.erase(rest.begin() + axis_->currentIndex());
    if (const auto last = static_cast<int>(std::min<std::uint64_t>(length - 1, INT_MAX));
        last != slice_->maximum()) {
        const QSignalBlocker blocker(slice_);
        slice_->setMaximum(last);
        slice_->setValue(last - last / 2);
    }
    sliceNumber_->setText(tr("%1 of 0 to %2").arg(slice_->value()).arg(length - 1));
    picture.volume = {columns, rows};
    picture.first = static_cast<std::uint64_t>(slice_->value()) * step;
    std::tie(picture.layout.height, picture.rowStep) = rest[0];
    std::tie(picture.layout.width, picture.columnStep) = rest[1];
}

QImage PictureView::snapshot()
{
    QImage picture = canvas_->grab(canvas_->coveredArea()).toImage();
    if (legend_->isHidden())
        return picture;
    Legend& legend = *legend_;
    const QRect place = legend.geometry();
    legend.resize(std::max(canvas_->coveredArea().width(), 240), place.height());
    const QImage foot = legend.grab().toImage();
    legend.setGeometry(place);
    QImage whole(foot.width(), picture.height() + foot.height(), QImage::Format_RGB32);
    whole.fill(colorOf(Fill::Window));
    QPainter painter(&whole);
    painter.drawImage(QRect({(foot.width() - picture.width()) / 2, 0}, picture.size()), picture);
    painter.drawImage(QRect({0, picture.height()}, foot.size()), foot);
    return whole;
}

} // namespace clyde::ui
