#include "ui/buffers/buffers_panel.h"

#include "model/text.h"
#include "ui/buffers/buffer_viewer.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QSplitter>

namespace clyde::ui {
namespace {

bool isPhotograph(const BufferReport* buffer)
{
    const auto layout = buffer != nullptr ? pictureLayoutOf(*buffer->before) : std::nullopt;
    return layout && layout->channels >= 3 && std::min(layout->width, layout->height) >= 16;
}

} // namespace

BuffersPanel::BuffersPanel(const TotalsOverFrames& totals, QWidget* playBar)
    : totals_(totals), viewers_(new QSplitter), right_(new BufferViewer(totals)),
      compare_(new QAction(iconFor(Symbol::Compare), tr("T&wo buffers side by side"), this)),
      note_(new ElidedLabel("bufferNote")),
      writer_(makeToolButton("stepThroughWriter", Symbol::Debug, tr("Step through its writer"),
                             tr("Step through the work-item that wrote it (Enter)"), [this] {
                                 emit writersRequested(chosen_.first, chosen_.second.element,
                                                       chosen_.second.count);
                             }))
{
    adopt(*right_, "rightViewer");
    viewers_->setChildrenCollapsible(false);
    compare_->setObjectName("compareBuffers");
    compare_->setIconText(tr("Compare"));
    compare_->setToolTip(tr("Two buffers side by side"));
    compare_->setCheckable(true);
    connect(compare_, &QAction::triggered, this, [this] {
        isComparedByUser_ = true;
        showBuffers();
    });
    QToolButton* compare = makeIconButton("compare", Symbol::Compare, compare_->toolTip());
    compare->setDefaultAction(compare_);
    compare->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    writer_->hide();
    QBoxLayout* foot = makeRow({note_, writer_, compare}, 0);
    foot->setContentsMargins(panelMargin, 0, panelMargin, 2);
    auto* page = new QWidget;
    QBoxLayout* column = makeColumn(*page, 0);
    column->addWidget(viewers_, 1);
    column->addWidget(playBar);
    column->addLayout(foot);
    addWidget(makeHint(tr("The launch's buffers appear here, before and after the run.")));
    addWidget(page);
}

void BuffersPanel::adopt(BufferViewer& viewer, const char* name)
{
    viewer.setObjectName(name);
    viewers_->insertWidget(0, &viewer);
    viewers_->setSizes({1000, 1000});
    connect(&viewer, &BufferViewer::chosen, this, &BuffersPanel::takeChoice);
    connect(&viewer, &BufferViewer::saveRequested, this, &BuffersPanel::saveRequested);
    connect(&viewer, &BufferViewer::keepRequested, this, &BuffersPanel::keepRequested);
    connect(&viewer, &BufferViewer::referenceRequested, this, &BuffersPanel::referenceRequested);
    connect(&viewer, &BufferViewer::steered, this, &BuffersPanel::steered);
    connect(&viewer, &BufferViewer::viewKept, this, &BuffersPanel::viewKept);
}

void BuffersPanel::followLaunch(const Launch& launch)
{
    const bool hasFrames = !launch.frames.text.empty();
    if (launch.view == usual_ && hasFrames == hasFrames_)
        return;
    isSimulation_ = hasFrames_ = hasFrames;
    right_->setUsual(usual_ = launch.view);
    showBuffers();
}

void BuffersPanel::setSteers(bool steers)
{
    right_->setSteers(steers && !isDebugging_);
}

ViewSettings BuffersPanel::settings() const
{
    return right_->settings();
}

QImage BuffersPanel::snapshot() const
{
    return right_->snapshot();
}

std::vector<std::string> BuffersPanel::shownBuffers() const
{
    std::vector<std::string> names;
    for (const BufferViewer* viewer : {left_, right_})
        if (viewer != nullptr && viewer->isVisible())
            names.push_back(viewer->settings().buffer);
    return names;
}

void BuffersPanel::showMoving(const SharedReport& report)
{
    if (!report->timings)
        return;
    const auto isLike = [](const BufferReport& now, const BufferReport& old) {
        return now.name == old.name && now.before == old.before && old.after;
    };
    if (!std::ranges::equal(report->buffers, buffers_, isLike) ||
        isSimulation_ != report->frames.has_value())
        showReport(report);
    for (std::size_t i = 0; i < buffers_.size(); ++i)
        if (const SharedArray& result = report->buffers[i].after)
            buffers_[i].after = result;
    if (!std::exchange(isMoving_, true))
        say({}, Tone::Dim);
    for (BufferViewer* viewer : {left_, right_})
        if (viewer != nullptr)
            viewer->showMoved(viewedBuffers(buffers_, earlierResults_, isSimulation_));
}

void BuffersPanel::resizeEvent(QResizeEvent* /*event*/)
{
    viewers_->setOrientation(height() > width() * 5 / 4 ? Qt::Vertical : Qt::Horizontal);
}

void BuffersPanel::setDebugging(bool isDebugging)
{
    if (std::exchange(isDebugging_, isDebugging) == isDebugging)
        return;
    writer_->hide();
    showBuffers();
}

void BuffersPanel::say(const QString& text, Tone tone)
{
    if (text == note_->text())
        return;
    note_->setText(text);
    note_->setFont({});
    setTone(*note_, tone);
    writer_->hide();
}

void BuffersPanel::takeChoice(const std::string& name, const Choice& choice)
{
    chosen_ = {name, choice};
    say(toQt(name) + (choice.text.startsWith('[') ? "" : " ") + choice.text, Tone::Plain);
    note_->setFont(codeFont());
    writer_->setVisible(!isDebugging_);
    if (choice.by == Choice::By::Command || (choice.by == Choice::By::Click && isDebugging_))
        writer_->click();
}

void BuffersPanel::showPlan(const Report& plan)
{
    if (!lastResults_.empty())
        return;
    buffers_ = plan.buffers;
    say(tr("Not run yet: press Run (Ctrl+R)."), Tone::Dim);
    showBuffers();
}

void BuffersPanel::showReport(const SharedReport& report)
{
    // A typing mistake need not take away the last results, which are marked as stale.
    if (report->buffers.empty())
        return;
    isMoving_ = false;
    isSimulation_ = report->frames.has_value();
    buffers_ = report->buffers;
    earlierResults_ = lastResults_;
    if (report->timings)
        lastResults_.clear();
    for (const BufferReport& buffer : report->buffers)
        if (buffer.after)
            lastResults_[buffer.name] = buffer.after;
    if (report->matches.empty())
        say(tr("Click a value to see who wrote it."), Tone::Dim);
    else
        say("✓ " + toQt(join(mapped(report->matches, &Match::text), "; ")), Tone::Plain);
    showBuffers();
}

void BuffersPanel::markStale()
{
    if (!lastResults_.empty() && !isMoving_)
        say(tr("Out of date: press Run (Ctrl+R)."), Tone::Warning);
}

void BuffersPanel::forgetResults()
{
    lastResults_.clear();
    earlierResults_.clear();
    isComparedByUser_ = isMoving_ = false;
    isSimulation_ = hasFrames_;
    for (BufferViewer* viewer : findChildren<BufferViewer*>())
        viewer->forgetChoice();
}

void BuffersPanel::showBuffers()
{
    const std::vector<ViewedBuffer> buffers =
        viewedBuffers(buffers_, earlierResults_, isSimulation_);
    const BufferReport* input = nullptr;
    const BufferReport* output = nullptr;
    for (const BufferReport& buffer : buffers_) {
        if (input == nullptr && !buffer.before->isZero)
            input = &buffer;
        if (output == nullptr || buffer.isOutput || !output->isOutput)
            output = &buffer;
    }
    if (const auto named = std::ranges::find(buffers_, usual_.buffer, &BufferReport::name);
        named != buffers_.end())
        output = &*named;
    setCurrentIndex(output != nullptr ? 1 : 0);
    if (!isComparedByUser_)
        compare_->setChecked(!isDebugging_ && usual_.form.empty() && !isSimulation_ &&
                             isPhotograph(input) && isPhotograph(output));
    if (compare_->isChecked() && left_ == nullptr) {
        adopt(*(left_ = new BufferViewer(totals_)), "leftViewer");
        left_->zoomWith(*right_);
    }
    const std::string result = output != nullptr ? output->name : "";
    if (left_ != nullptr) {
        left_->setVisible(compare_->isChecked());
        left_->showBuffers(buffers, input != nullptr ? input->name : result,
                           BufferViewer::Version::Before);
    }
    right_->showBuffers(buffers, result, BufferViewer::Version::After);
}

void BuffersPanel::showElement(const std::string& buffer, std::int64_t element)
{
    right_->showElement(buffer, element);
}

} // namespace clyde::ui
