#include "ui/buffers/buffer_viewer.h"

#include "ui/buffers/element_table.h"
#include "ui/buffers/picture_canvas.h"
#include "ui/buffers/picture_view.h"
#include "ui/buffers/plot_view.h"
#include "ui/style/flow_layout.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QStackedWidget>
#include <QToolButton>

namespace clyde::ui {

BufferViewer::BufferViewer(const TotalsOverFrames& totals)
    : totals_(totals), buffer_(makeChooser("buffer", tr("Buffer"), 3)),
      version_(makeChooser("version", tr("Version"), 5)), view_(makeChooser("view", tr("View"), 5)),
      total_(makeChooser("total", tr("What is drawn over the frames"), 5)),
      leaf_(makeChooser("leaf", tr("Lane or field"), 10)), table_(new ElementTable),
      picture_(new PictureView), pages_(new QStackedWidget),
      showsControls_(makeIconButton("viewSettings", Symbol::Settings, tr("Settings of this view"),
                                    [this] { showControls(); })),
      summary_(new ElidedLabel("summary"))
{
    setChoices(*total_, {tr("Sum"), tr("Minimum"), tr("Maximum")}, 0);
    pages_->addWidget(table_);
    pages_->addWidget(picture_);
    showsControls_->setCheckable(true);
    QFont small = codeFont();
    small.setPointSizeF(small.pointSizeF() - 1);
    summary_->setFont(small);

    auto* bar = new FlowLayout;
    for (QComboBox* chooser : {buffer_, version_, view_, total_}) {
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
        isChosenByUser_ = false;
        listVersions(Version::After);
        listViews();
    });
    for (const QComboBox* chooser : {buffer_, version_, view_, total_, leaf_}) {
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
    connect(&picture_->canvas(), &PictureCanvas::steered, this, &BufferViewer::steered);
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

void BufferViewer::setSteers(bool steers)
{
    picture_->canvas().setSteers(steers);
}

ViewSettings BufferViewer::settings() const
{
    ViewSettings view = pages_->currentWidget() == picture_ ? picture_->settings() : ViewSettings();
    view.buffer = buffer_->currentText().toStdString();
    view.form = viewNames().at(static_cast<std::size_t>(chosenView()));
    return view;
}

QImage BufferViewer::snapshot() const
{
    return pages_->currentWidget() == picture_ ? picture_->snapshot() : pages_->grab().toImage();
}

void BufferViewer::savePicture()
{
    const QImage picture = snapshot();
    const QString file = QFileDialog::getSaveFileName(
        this, tr("Save the view"), buffer_->currentText() + ".png", tr("Pictures (*.png *.jpg)"));
    if (!file.isEmpty() && !picture.save(file))
        showProblem(this, tr("Not saved"),
                    tr("%1 cannot be written. Choose a folder that you may write to, and a name "
                       "that ends in .png or .jpg.")
                        .arg(file)
                        .toStdString());
}

void BufferViewer::showControls()
{
    total_->setVisible(chosenView() == View::OverFrames);
    version_->setVisible(chosenView() != View::OverFrames);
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
    menu->addSeparator();
    menu->addAction(tr("Save the view as a picture…"), this, &BufferViewer::savePicture)
        ->setObjectName("saveView");
    menu->addAction(tr("Open the launch with this view"), this,
                    [this] { emit viewKept(settings()); })
        ->setObjectName("keepView");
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
    listViews();
    refresh();
}

void BufferViewer::showMoved(std::vector<ViewedBuffer> buffers)
{
    buffers_ = std::move(buffers);
    refresh(true);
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

BufferView BufferViewer::chosenView() const
{
    return static_cast<View>(view_->currentData().toInt());
}

void BufferViewer::listViews()
{
    const QStringList titles{tr("Table"),  tr("Picture"), tr("Plot"), tr("Histogram"),
                             tr("Arrows"), tr("Points"),  tr("Wipe"), tr("Over frames")};
    const ViewedBuffer* buffer = chosenBuffer();
    if (buffer == nullptr)
        return;
    const View old = chosenView();
    QStringList suited;
    for (int i = 0; i < titles.size(); ++i)
        if (suits(static_cast<View>(i), *buffer))
            suited << titles[i];
    setChoices(*view_, suited, 0);
    for (int i = 0; i < suited.size(); ++i)
        view_->setItemData(i, titles.indexOf(suited[i]));
    ViewSettings usual =
        usual_.buffer.empty() || usual_.buffer == buffer->now.name ? usual_ : ViewSettings();
    if (usual.colours.empty() && buffer->isInSimulation)
        usual.colours = "heat";
    chooseView(isChosenByUser_ && suits(old, *buffer) ? old : usualViewOf(*buffer, usual.form));
    picture_->setUsual(usual);
}

void BufferViewer::chooseView(View view)
{
    view_->setCurrentIndex(view_->findData(static_cast<int>(view)));
}

void BufferViewer::showElement(const std::string& name, std::int64_t element)
{
    isChosenByUser_ = true;
    buffer_->setCurrentIndex(buffer_->findText(toQt(name)));
    listVersions(Version::After);
    listViews();
    chooseView(View::Table);
    refresh();
    table_->goTo(element);
}

void BufferViewer::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void BufferViewer::refresh(bool isMoving)
{
    // A hidden viewer reads nothing, so a run is not slowed by a buffer that nobody looks at.
    const std::optional<Series> series = isVisible() ? chosenSeries() : std::nullopt;
    if (!series)
        return;
    const View view = chosenView();
    const bool isChart = view == View::Plot || view == View::Histogram || view == View::OverFrames;
    if (isChart && plot_ == nullptr) {
        pages_->addWidget(plot_ = new PlotView);
        connect(plot_, &PlotView::zoomed, this, &BufferViewer::plotZoomed);
    }
    // Its result would be dropped for the newer buffer's, again and again.
    if (isChart && isMoving && plot_->isBusy())
        return;
    pages_->setCurrentIndex(isChart ? 2 : (view == View::Table ? 0 : 1));
    showControls();

    std::optional<std::size_t> leaf;
    if (isChart && leaf_->currentIndex() > 0)
        leaf = leaf_->currentIndex() - 1;
    if (view == View::Table)
        table_->showSeries(*series);
    else if (view == View::Plot)
        plot_->showLines(*series, leaf);
    else if (view == View::OverFrames)
        plot_->showCurve(
            totals_.curve(chosenBuffer()->now.name, leaf,
                          static_cast<TotalsOverFrames::Total>(total_->currentIndex())));
    const std::uint64_t count = series->array().count();
    if (!isMoving)
        summary_->setText(summaryText_ = tr("Reading…"));
    job_.start(
        isMoving ? 0 : count,
        [=, shown = *series] { return (isMoving ? summariseSample : summarise)(shown, leaf); },
        [=, this, shown = *series](const Summary& summary) {
            showSummary(shown, leaf, summary, !isMoving || count <= sampleLength);
        });
}

void BufferViewer::showSummary(const Series& series, std::optional<std::size_t> leaf,
                               const Summary& summary, bool isExact)
{
    const View view = chosenView();
    const ViewedBuffer* buffer = chosenBuffer();
    summaryText_ = summaryText(series, isExact ? &summary : nullptr);
    if (view == View::OverFrames && buffer != nullptr &&
        totals_.curve(buffer->now.name, leaf, {}).empty())
        summaryText_ = tr("Press Play, and the curve grows with the frames.");
    summary_->setText(summaryText_);
    setTone(*summary_, summary.nans + summary.infinities > 0 ? Tone::Error : Tone::Dim);

    using Form = PictureView::Form;
    if (view == View::Histogram) {
        plot_->showHistogram(series, leaf, summary);
    } else if (view == View::Wipe && buffer != nullptr && buffer->origin) {
        const Series origin(buffer->origin);
        picture_->showSeries(Form::Pixels, {series, summary},
                             {{origin, summariseSample(origin, {})}});
    } else if (pages_->currentWidget() == picture_) {
        picture_->showSeries(view == View::Arrows
                                 ? Form::Arrows
                                 : (view == View::Points ? Form::Points : Form::Pixels),
                             {series, summary});
    }
}

} // namespace clyde::ui
