#include "ui/buffers/buffer_viewer.h"

#include "model/text.h"
#include "ui/buffers/element_table.h"
#include "ui/buffers/picture_view.h"
#include "ui/buffers/plot_view.h"
#include "ui/style/theme.h"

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
    return value == std::floor(value) ? toText(value) : fmt::format("{:.7g}", value);
}

QComboBox* makeChooser(const char* name, const QString& title)
{
    auto* chooser = new QComboBox;
    chooser->setObjectName(name);
    chooser->setAccessibleName(title);
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    chooser->setMinimumContentsLength(7);
    return chooser;
}

} // namespace

BufferViewer::BufferViewer()
    : buffer_(makeChooser("buffer", tr("Buffer"))), version_(makeChooser("version", tr("Version"))),
      view_(makeChooser("view", tr("View"))), leaf_(makeChooser("leaf", tr("Lane or field"))),
      table_(new ElementTable), picture_(new PictureView), pages_(new QStackedWidget),
      controls_(new QStackedWidget), summary_(makePlainLabel({}))
{
    view_->addItems({tr("Table"), tr("Picture"), tr("Plot"), tr("Histogram")});
    pages_->addWidget(table_);
    pages_->addWidget(picture_);
    controls_->addWidget(table_->controls());
    controls_->addWidget(picture_->controls());
    controls_->addWidget(leaf_);
    controls_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    leaf_->setMaximumWidth(200);
    summary_->setObjectName("summary");
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    summary_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* bar = new QHBoxLayout;
    bar->addWidget(buffer_, 3);
    bar->addWidget(version_, 2);
    bar->addWidget(view_, 1);
    bar->addWidget(makeMoreButton());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(3);
    layout->addLayout(bar);
    layout->addWidget(controls_);
    layout->addWidget(pages_, 1);
    layout->addWidget(summary_);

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
    const auto askForWriters = [this](std::uint64_t element, std::uint64_t count) {
        if (const ViewedBuffer* buffer = chosenBuffer())
            emit writersRequested(buffer->now.name, element, count);
    };
    connect(table_, &ElementTable::writersRequested, this, askForWriters);
    connect(picture_, &PictureView::writersRequested, this, askForWriters);
    connect(picture_, &PictureView::pointedAt, this, [this](const QString& text) {
        summary_->setText(text.isEmpty() ? summaryText_ : text);
    });
}

QWidget* BufferViewer::makeMoreButton()
{
    QToolButton* button = makeMenuButton(tr("More"));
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
    const QString chosen = buffer_->currentData().toString();
    buffers_ = std::move(buffers);
    buffer_->clear();
    for (const ViewedBuffer& buffer : buffers_) {
        const Array& array = *buffer.now.before;
        buffer_->addItem(
            toQt(fmt::format("{}: {} {}", buffer.now.name, shapeText(array.shape),
                             array.format ? array.format->name() : array.element.name)),
            toQt(buffer.now.name));
    }
    isChosenByUser_ = isChosenByUser_ && buffer_->findData(chosen) >= 0;
    buffer_->setCurrentIndex(buffer_->findData(isChosenByUser_ ? chosen : toQt(name)));
    listVersions(isChosenByUser_ ? static_cast<Version>(version_->currentData().toInt()) : version);
    if (!isChosenByUser_)
        chooseUsualView();
    refresh();
}

void BufferViewer::listVersions(Version wanted)
{
    const QStringList titles{tr("Before the run"), tr("After the run"), tr("Expected"),
                             tr("Change since the last run"), tr("Difference from expected")};
    version_->clear();
    const ViewedBuffer* buffer = chosenBuffer();
    if (buffer == nullptr)
        return;
    for (int i = 0; i < titles.size(); ++i)
        if (seriesOf(*buffer, static_cast<Version>(i)))
            version_->addItem(titles[i], i);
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
    buffer_->setCurrentIndex(buffer_->findData(toQt(name)));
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
    if (isChart && plot_ == nullptr)
        pages_->addWidget(plot_ = new PlotView);
    pages_->setCurrentIndex(std::min(view_->currentIndex(), static_cast<int>(View::Plot)));
    controls_->setCurrentIndex(pages_->currentIndex());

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
    std::string text =
        summary.finite == 0
            ? "no finite value"
            : fmt::format("min {}   max {}   mean {:.7g}", extremeText(summary.minimum),
                          extremeText(summary.maximum), summary.mean);
    text += fmt::format("   NaN {}   infinite {}", summary.nans, summary.infinities);
    if (series.isDifference())
        text = fmt::format("{} differ   {}", summary.nonZero, text);
    summary_->setText(summaryText_ = toQt(text));
    setTone(*summary_, summary.nans + summary.infinities > 0 ? Tone::Error : Tone::Dim);

    const auto view = static_cast<View>(view_->currentIndex());
    if (view == View::Picture)
        picture_->showSeries(series, summary);
    else if (view == View::Histogram)
        plot_->showHistogram(series, leaf, summary);
}

} // namespace clyde::ui
