#include "ui/buffers/buffer_viewer.h"

#include "model/text.h"
#include "ui/buffers/element_table.h"
#include "ui/buffers/picture_canvas.h"
#include "ui/buffers/picture_view.h"
#include "ui/buffers/plot_view.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QStackedWidget>
#include <QToolButton>
#include <cmath>
#include <fmt/core.h>

namespace clyde::ui {
namespace {

using Version = BufferViewer::Version;

std::optional<Series> seriesOf(const ViewedBuffer& buffer, Version version)
{
    const BufferReport& now = buffer.now;
    if (version == Version::Before || version == Version::After || version == Version::Expected) {
        const SharedArray& array = version == Version::Before
                                       ? now.before
                                       : (version == Version::After ? now.after : now.expected);
        return array ? std::optional(Series(array)) : std::nullopt;
    }
    const SharedArray& baseline =
        version == Version::ChangeFromPrevious ? buffer.previous : now.expected;
    if (!now.after || !baseline || !Series::areComparable(*now.after, *baseline))
        return std::nullopt;
    return Series(now.after, baseline);
}

/// A whole number in full, and any other as short as a float needs.
std::string extremeText(double value)
{
    return value == std::floor(value) ? toText(value) : fmt::format("{:.5g}", value);
}

/// Width by height, as pictures are spoken of.
std::string sizeAndType(const Array& array)
{
    std::vector<std::string> sizes =
        mapped(array.shape, [](std::uint64_t size) { return std::to_string(size); });
    const std::optional<PictureLayout> layout = pictureLayoutOf(array);
    const bool endsInChannels = layout && sizes.size() == 3 && layout->width != array.shape.back();
    std::reverse(sizes.begin(), sizes.end() - (endsInChannels ? 1 : 0));
    return join(sizes, " × ") + " " + (array.format ? array.format->name() : array.element.name);
}

} // namespace

BufferViewer::BufferViewer()
    : buffer_(makeChooser("buffer", tr("Buffer"), 3)),
      version_(makeChooser("version", tr("Version"), 5)), view_(makeChooser("view", tr("View"), 5)),
      leaf_(makeChooser("leaf", tr("Lane or field"), 10)), table_(new ElementTable),
      picture_(new PictureView), pages_(new QStackedWidget),
      showsControls_(makeIconButton("viewSettings", Symbol::Settings, tr("Settings of this view"),
                                    [this] { showControls(); })),
      summary_(new ElidedLabel("summary"))
{
    setChoices(*view_, {tr("Table"), tr("Picture"), tr("Plot"), tr("Histogram")}, 0);
    pages_->addWidget(table_);
    pages_->addWidget(picture_);
    showsControls_->setCheckable(true);
    QFont small = codeFont();
    small.setPointSizeF(small.pointSizeF() - 1);
    summary_->setFont(small);

    auto* bar = new FlowLayout;
    for (QComboBox* chooser : {buffer_, version_, view_}) {
        chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        chooser->setMaximumWidth(140);
        bar->addWidget(chooser);
    }
    QBoxLayout* column = makeColumn(*this);
    column->setSpacing(4);
    column->addLayout(bar);
    column->addWidget(pages_, 1);
    for (QWidget* controls :
         std::initializer_list<QWidget*>{table_->controls(), picture_->controls(), leaf_})
        column->addWidget(controls);
    column->addLayout(makeRow({summary_, showsControls_, makeMoreButton()}, 0));
    column->setContentsMargins(panelMargin, panelMargin, panelMargin, 0);
    showControls();

    connect(buffer_, &QComboBox::activated, this, [this] {
        listVersions(Version::After);
        chooseUsualView();
    });
    for (const QComboBox* chooser : {buffer_, version_, view_, leaf_}) {
        connect(chooser, &QComboBox::activated, this, [this] {
            isChosenByUser_ = true;
            refresh();
        });
    }
    const auto passOn = [this](const Choice& choice) {
        if (const ViewedBuffer* buffer = chosenBuffer())
            emit chosen(buffer->now.name, choice);
    };
    connect(table_, &ElementTable::chosen, this, passOn);
    connect(&picture_->canvas(), &PictureCanvas::chosen, this, passOn);
    connect(&picture_->canvas(), &PictureCanvas::pointedAt, this, [this](const QString& text) {
        summary_->setText(text.isEmpty() ? summaryText_ : text);
    });
}

void BufferViewer::zoomWith(BufferViewer& other)
{
    for (const auto& [from, to] : {std::pair(this, &other), {&other, this}}) {
        connect(&from->picture_->canvas(), &PictureCanvas::zoomed, &to->picture_->canvas(),
                &PictureCanvas::setZoom);
        connect(from, &BufferViewer::plotZoomed, to, [to = to](double first, double last) {
            if (to->plot_ != nullptr)
                to->plot_->zoomTo(first, last);
        });
    }
    picture_->canvas().setZoom(other.picture_->canvas().zoom());
}

void BufferViewer::showControls()
{
    int page = 0;
    for (QWidget* controls :
         std::initializer_list<QWidget*>{table_->controls(), picture_->controls(), leaf_})
        controls->setVisible(page++ == pages_->currentIndex() && showsControls_->isChecked());
}

QWidget* BufferViewer::makeMoreButton()
{
    QToolButton* button =
        makeMenuButton("bufferCommands", Symbol::More, tr("Save or compare this buffer"));
    QMenu* menu = button->menu();
    menu->addAction(tr("Save to a file…"), this, [this] {
        if (const ViewedBuffer* buffer = chosenBuffer())
            emit saveRequested(buffer->now.name, version_->currentData().toInt() ==
                                                             static_cast<int>(Version::Before) ||
                                                         !buffer->now.after
                                                     ? buffer->now.before
                                                     : buffer->now.after);
    });
    QAction* keep = menu->addAction(tr("Keep as expected"), this, [this] {
        if (const ViewedBuffer* buffer = chosenBuffer(); buffer != nullptr && buffer->now.after)
            emit keepRequested(buffer->now.name, buffer->now.after);
    });
    keep->setObjectName("keepAsExpected");
    menu->addAction(tr("Compare with a reference…"), this, [this] {
        if (const ViewedBuffer* buffer = chosenBuffer())
            emit referenceRequested(buffer->now.name);
    });
    connect(menu, &QMenu::aboutToShow, this, [this, keep] {
        keep->setEnabled(chosenBuffer() != nullptr && chosenBuffer()->now.after);
    });
    return button;
}

const ViewedBuffer* BufferViewer::chosenBuffer() const
{
    const int index = buffer_->currentIndex();
    return index < 0 ? nullptr : &buffers_.at(static_cast<std::size_t>(index));
}

std::optional<Series> BufferViewer::chosenSeries() const
{
    const ViewedBuffer* buffer = chosenBuffer();
    return buffer != nullptr
               ? seriesOf(*buffer, static_cast<Version>(version_->currentData().toInt()))
               : std::nullopt;
}

void BufferViewer::showBuffers(std::vector<ViewedBuffer> buffers, const std::string& name,
                               Version version)
{
    const QString old = buffer_->currentText();
    buffers_ = std::move(buffers);
    QStringList names;
    for (const ViewedBuffer& buffer : buffers_)
        names << toQt(buffer.now.name);
    isChosenByUser_ = isChosenByUser_ && names.contains(old);
    setChoices(*buffer_, names,
               static_cast<int>(names.indexOf(isChosenByUser_ ? old : toQt(name))));
    listVersions(isChosenByUser_ ? static_cast<Version>(version_->currentData().toInt()) : version);
    if (!isChosenByUser_)
        chooseUsualView();
    refresh();
}

void BufferViewer::listVersions(Version wanted)
{
    const QStringList titles{tr("Before"), tr("After"), tr("Expected"), tr("Change"), tr("Error")};
    const QStringList meanings{tr("Before the run"), tr("After the run"), tr("The reference"),
                               tr("The difference from the last run"),
                               tr("The difference from the reference")};
    version_->clear();
    const ViewedBuffer* buffer = chosenBuffer();
    if (buffer == nullptr)
        return;
    for (int i = 0; i < titles.size(); ++i) {
        if (seriesOf(*buffer, static_cast<Version>(i))) {
            version_->addItem(titles[i], i);
            version_->setItemData(version_->count() - 1, meanings[i], Qt::ToolTipRole);
        }
    }
    version_->setCurrentIndex(std::max(version_->findData(static_cast<int>(wanted)), 0));

    const QString leaf = leaf_->currentText();
    const std::vector<Leaf> leaves = leavesOf(buffer->now.before->element);
    leaf_->clear();
    leaf_->addItem(tr("All values"));
    for (std::size_t i = 0; leaves.size() > 1 && i < leaves.size(); ++i)
        leaf_->addItem(toQt(leaves[i].name));
    leaf_->setCurrentIndex(std::max(leaf_->findText(leaf), 0));
    leaf_->setEnabled(leaves.size() > 1);
}

void BufferViewer::chooseUsualView()
{
    const ViewedBuffer* buffer = chosenBuffer();
    const auto layout = buffer != nullptr ? pictureLayoutOf(*buffer->now.before) : std::nullopt;
    const bool isPicture = layout && std::min(layout->width, layout->height) >= 16;
    view_->setCurrentIndex(static_cast<int>(isPicture ? View::Picture : View::Table));
}

void BufferViewer::showElement(const std::string& name, std::int64_t element)
{
    isChosenByUser_ = true;
    buffer_->setCurrentIndex(buffer_->findText(toQt(name)));
    listVersions(Version::After);
    view_->setCurrentIndex(static_cast<int>(View::Table));
    refresh();
    table_->goTo(element);
}

void BufferViewer::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void BufferViewer::refresh()
{
    // A hidden viewer reads nothing, so a run is not slowed by a buffer that nobody looks at.
    const std::optional<Series> series = isVisible() ? chosenSeries() : std::nullopt;
    if (!series)
        return;
    const auto view = static_cast<View>(view_->currentIndex());
    const bool isChart = view == View::Plot || view == View::Histogram;
    if (isChart && plot_ == nullptr) {
        pages_->addWidget(plot_ = new PlotView);
        connect(plot_, &PlotView::zoomed, this, &BufferViewer::plotZoomed);
    }
    pages_->setCurrentIndex(std::min(view_->currentIndex(), static_cast<int>(View::Plot)));
    showControls();

    std::optional<std::size_t> leaf;
    if (isChart && leaf_->currentIndex() > 0)
        leaf = leaf_->currentIndex() - 1;
    if (view == View::Table)
        table_->showSeries(*series);
    else if (view == View::Plot)
        plot_->showLines(*series, leaf);
    summary_->setText(summaryText_ = tr("Reading…"));
    job_.start(
        series->array().count(), [shown = *series, leaf] { return summarise(shown, leaf); },
        [this, shown = *series, leaf](const Summary& summary) {
            showSummary(shown, leaf, summary);
        });
}

void BufferViewer::showSummary(const Series& series, std::optional<std::size_t> leaf,
                               const Summary& summary)
{
    std::vector<std::string> parts{sizeAndType(series.array())};
    // What is wrong comes first, since a narrow viewer cuts the end off.
    for (const auto& [count, what] :
         {std::pair(summary.nans, "NaN"), {summary.infinities, "infinite"}})
        if (count > 0)
            parts.push_back(fmt::format("{} {}", what, count));
    if (series.isDifference())
        parts.push_back(fmt::format("{} differ", summary.nonZero));
    parts.push_back(summary.finite == 0
                        ? "no finite value"
                        : fmt::format("min {}  max {}  mean {:.5g}", extremeText(summary.minimum),
                                      extremeText(summary.maximum), summary.mean));
    summary_->setText(summaryText_ = toQt(join(parts, "  ")));
    setTone(*summary_, summary.nans + summary.infinities > 0 ? Tone::Error : Tone::Dim);

    const auto view = static_cast<View>(view_->currentIndex());
    if (view == View::Picture)
        picture_->showSeries(series, summary);
    else if (view == View::Histogram)
        plot_->showHistogram(series, leaf, summary);
}

} // namespace clyde::ui
