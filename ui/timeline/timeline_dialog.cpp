#include "ui/timeline/timeline_dialog.h"

#include "model/profile.h"
#include "os/files.h"
#include "ui/capture/line_view.h"
#include "ui/style/widgets.h"
#include "ui/timeline/timeline_view.h"
#include "ui/timeline/times_list.h"

#include <QBoxLayout>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QThread>

namespace clyde::ui {

TimelineDialog::TimelineDialog(QWidget* parent)
    : QDialog(parent), form_(new ProgramForm),
      start_(makeButton("startTimeline", tr("Pro&file"), [this] { startOrStop(); })),
      capture_(
          makeButton("profileLaunch", tr("Profile this &launch"), [this] { captureChosen(); })),
      status_(makeParagraph("timelineStatus", Tone::Plain,
                            tr("The program runs with its own kernels, unchecked."))),
      view_(new TimelineView), chosen_(new ElidedLabel("chosenSpan")), times_(new TimesList),
      host_(new LineView("timedHost", LineView::Mark::Plain))
{
    setObjectName("programTimeline");
    setWindowTitle(tr("Profile a program"));
    resize(1120, 720);
    capture_->setToolTip(
        tr("Run the program again to capture this launch, and open it for profiling and tuning"));
    auto* texts = new QSplitter(Qt::Vertical);
    texts->addWidget(host_);
    texts->addWidget(form_->output);
    texts->setSizes({260, 70});
    auto* lower = new QSplitter;
    lower->addWidget(times_);
    lower->addWidget(texts);
    lower->setSizes({560, 540});
    auto* panes = new QSplitter(Qt::Vertical);
    panes->addWidget(makeTimelinePane());
    panes->addWidget(lower);
    panes->setSizes({200, 390});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(form_);
    layout->addLayout(makeRow({start_, status_}, 1));
    layout->addWidget(panes, 1);

    for (QPushButton* button : {start_, capture_})
        button->setAutoDefault(false);
    connect(form_, &ProgramForm::startAsked, start_, &QPushButton::click);
    connect(form_, &ProgramForm::ended, this, &TimelineDialog::finish);
    connect(view_, &TimelineView::chosenChanged, this, &TimelineDialog::showChosen);
    connect(times_, &TimesList::kernelChosen, this, &TimelineDialog::showLongestOf);
    connect(times_, &TimesList::lineChosen, this, &TimelineDialog::showHostLine);
    showChosen();
}

TimelineDialog::~TimelineDialog()
{
    if (reading_)
        reading_->wait();
}

QWidget* TimelineDialog::makeTimelinePane()
{
    auto* pane = new QWidget;
    QBoxLayout* column = makeColumn(*pane, 0);
    column->addWidget(view_, 1);
    column->addLayout(makeRow({makeIconButton("zoomInTime", Symbol::ZoomIn, tr("Zoom in (+)"),
                                              [this] { view_->zoom(2); }),
                               makeIconButton("zoomOutTime", Symbol::ZoomOut, tr("Zoom out (-)"),
                                              [this] { view_->zoom(0.5); }),
                               makeIconButton("fitTime", Symbol::Fit, tr("Show the whole run (0)"),
                                              [this] { view_->fit(); }),
                               chosen_, capture_},
                              3));
    return pane;
}

void TimelineDialog::startOrStop()
{
    if (form_->isRunning()) {
        start_->setText(tr("&Kill"));
        return form_->stop();
    }
    if (reading_)
        reading_->wait();
    reading_.reset();
    QFile::remove(folder_.filePath("timeline"));
    view_->showTimeline(std::make_shared<Timeline>());
    times_->clear();
    status_->setText(tr("Running…"));
    start_->setText(tr("&Stop"));
    form_->start({"profile", "--json", "--for-window=" + folder_.filePath("timeline")}, {});
}

void TimelineDialog::finish()
{
    start_->setText(tr("Pro&file"));
    const QJsonObject report = QJsonDocument::fromJson(form_->takeReport()).object();
    if (report.isEmpty())
        return status_->setText(form_->problem().isEmpty() ? tr("It ended without a report.")
                                                           : form_->problem());
    const QJsonObject program = report["program"].toObject();
    QStringList sentences;
    if (!program.isEmpty())
        sentences << tr("It ran for %1").arg(toQt(durationText(program["wall_ms"].toDouble())));
    for (const auto finding : report["findings"].toArray())
        sentences << finding.toObject()["message"].toString();
    status_->setText(sentences.join(". ") + ".");
    times_->showTimes(program);

    auto timeline = std::make_shared<Timeline>();
    reading_.reset(QThread::create([timeline, path = folder_.filePath("timeline").toStdString()] {
        try {
            *timeline = unpackTimeline(os::readBytes(path));
        } catch (const std::exception&) {
            // The report says why there is none.
            *timeline = {};
        }
    }));
    connect(reading_.get(), &QThread::finished, reading_.get(), [this, timeline] {
        view_->showTimeline(timeline);
        view_->setFocus();
    });
    reading_->start();
}

void TimelineDialog::showChosen()
{
    const std::optional<Timeline::Place> place = view_->chosen();
    const Timeline& timeline = view_->timeline();
    chosen_->setText(place ? view_->describe(*place)
                           : tr("Click a command. Scroll to zoom, and drag to move."));
    capture_->setEnabled(place && timeline.at(*place).kind == Timeline::Kind::Launch);
    if (!place)
        return host_->showLine(tr("Host"), {});
    const HostFrame* frame = usersFrameIn(timeline.stacks.at(timeline.at(*place).stack));
    showHostLine(frame != nullptr ? toQt(frame->file) : "", frame != nullptr ? frame->line : 0);
}

void TimelineDialog::showHostLine(const QString& file, unsigned line)
{
    if (line == 0 || file.startsWith('<'))
        host_->showLine(tr("Host: no line is known. Build the program with -g."), {});
    else
        host_->showLine(tr("Host"), {form_->absolutePath(file).toStdString(), line});
}

void TimelineDialog::showLongestOf(const QString& kernel)
{
    const Timeline& timeline = view_->timeline();
    const auto name =
        std::ranges::find(timeline.names, kernel.toStdString()) - timeline.names.begin();
    std::optional<Timeline::Place> longest;
    std::int64_t most = -1;
    for (std::uint32_t row = 0; row < timeline.rows.size(); ++row)
        for (std::uint32_t index = 0; index < timeline.rows[row].spans.size(); ++index)
            if (const Timeline::Span& span = timeline.at({row, index});
                span.kind == Timeline::Kind::Launch && span.name == name &&
                span.end - span.start > most)
                std::tie(longest, most) =
                    std::pair(Timeline::Place{row, index}, span.end - span.start);
    if (longest)
        view_->reveal(*longest);
}

void TimelineDialog::captureChosen()
{
    const Timeline& timeline = view_->timeline();
    const Timeline::Span& span = timeline.at(*view_->chosen());
    emit captureAsked(*form_, toQt(timeline.names[span.name]), static_cast<qint64>(span.detail));
}

} // namespace clyde::ui
