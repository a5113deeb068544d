#include "ui/buffers/buffers_panel.h"

#include "ui/buffers/buffer_viewer.h"
#include "ui/style/theme.h"

#include <QLabel>
#include <QSplitter>

namespace clyde::ui {

BuffersPanel::BuffersPanel() : left_(new BufferViewer), right_(new BufferViewer)
{
    addWidget(makeHint(tr("The launch's buffers appear here, before and after the run.")));

    left_->setObjectName("leftViewer");
    right_->setObjectName("rightViewer");
    auto* splitter = new QSplitter;
    for (BufferViewer* viewer : {left_, right_}) {
        splitter->addWidget(viewer);
        connect(viewer, &BufferViewer::writersRequested, this, &BuffersPanel::writersRequested);
        connect(viewer, &BufferViewer::saveRequested, this, &BuffersPanel::saveRequested);
        connect(viewer, &BufferViewer::keepRequested, this, &BuffersPanel::keepRequested);
    }
    splitter->setSizes({1000, 1000});
    addWidget(splitter);
}

void BuffersPanel::showPlan(const Report& plan)
{
    if (lastResults_.empty())
        showBuffers(plan);
}

void BuffersPanel::showReport(const SharedReport& report)
{
    // A typing mistake need not take away the last results, which the panel marks as stale.
    if (report->buffers.empty() && !report->timings)
        return;
    showBuffers(*report);
    if (report->timings)
        lastResults_.clear();
    for (const BufferReport& buffer : report->buffers)
        if (buffer.after)
            lastResults_[buffer.name] = buffer.after;
}

void BuffersPanel::forgetResults()
{
    lastResults_.clear();
}

void BuffersPanel::showBuffers(const Report& report)
{
    std::vector<ViewedBuffer> buffers;
    const BufferReport* input = nullptr;
    const BufferReport* output = nullptr;
    for (const BufferReport& buffer : report.buffers) {
        const auto last = lastResults_.find(buffer.name);
        buffers.push_back({buffer, last != lastResults_.end() ? last->second : nullptr});
        if (input == nullptr && !buffer.before->isZero)
            input = &buffer;
        if (output == nullptr || buffer.isOutput || !output->isOutput)
            output = &buffer;
    }
    setCurrentIndex(output != nullptr ? 1 : 0);
    const std::string result = output != nullptr ? output->name : "";
    left_->showBuffers(buffers, input != nullptr ? input->name : result,
                       BufferViewer::Version::Before);
    right_->showBuffers(buffers, result, BufferViewer::Version::After);
}

void BuffersPanel::showElement(const std::string& buffer, std::int64_t element)
{
    right_->showElement(buffer, element);
}

} // namespace clyde::ui
