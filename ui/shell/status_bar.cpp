#include "ui/shell/status_bar.h"

#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/shell/workbench.h"
#include "ui/style/widgets.h"

#include <QLabel>
#include <QProgressBar>
#include <QTimer>

namespace clyde::ui {

StatusBar::StatusBar(Workbench& workbench, EditorTabs& tabs) : outcome_(new ElidedLabel("outcome"))
{
    setSizeGripEnabled(false);
    outcome_->setContentsMargins(panelMargin, 0, 0, 0);
    addWidget(outcome_, 1);
    addProgress(workbench);
    addPlace(tabs);
    connect(&workbench, &Workbench::launchSwitched, outcome_, &QLabel::clear);
}

void StatusBar::say(const QString& text)
{
    outcome_->setText(text);
}

void StatusBar::addProgress(Workbench& workbench)
{
    auto* busy = new QProgressBar;
    busy->setTextVisible(false);
    busy->setMaximumSize(120, 14);
    addPermanentWidget(busy);
    busy->hide();
    // A quick run is over before a sign of it could be seen, and would only wait for its painting.
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    connect(delay, &QTimer::timeout, this, [this, busy] {
        busy->show();
        if (busy->maximum() == 0)
            say(tr("Running…"));
    });
    connect(&workbench, &Workbench::runningChanged, this, [=, this](bool isRunning) {
        busy->setRange(0, 0);
        busy->hide();
        say({});
        if (isRunning)
            delay->start(60);
        else
            delay->stop();
    });
    connect(&workbench, &Workbench::progressed, this,
            [this, busy](const QString& activity, double done) {
                busy->setRange(0, 100);
                busy->setValue(static_cast<int>(100 * done));
                say(QString("%1: %2%").arg(activity).arg(busy->value()));
            });
    connect(&workbench, &Workbench::looked, this, [this](const SharedReport& report) {
        const auto problem = std::ranges::find_if(report->findings, [](const Finding& finding) {
            return finding.kind == FindingKind::Input || finding.kind == FindingKind::Launch;
        });
        const std::string gap = report->checking.unchecked.empty()
                                    ? ""
                                    : "Not followed: " + report->checking.unchecked[0].message;
        say(report->wasStopped ? tr("Stopped.")
                               : toQt(problem != report->findings.end() ? problem->message : gap));
    });
    connect(&workbench, &Workbench::finished, this, [this](const SharedReport& report) {
        std::string text = outcomeText(*report);
        for (const Match& match : report->matches)
            text += " " + match.text() + ".";
        say(toQt(report->timings && !report->answers.tuning &&
                         !(report->frames && report->frames->playedFrom)
                     ? text + "   " + timingsText(*report->timings)
                     : text));
    });
}

void StatusBar::addPlace(EditorTabs& tabs)
{
    QLabel* place = makePlainLabel({});
    place->setObjectName("statusPlace");
    setTone(*place, Tone::Dim);
    addPermanentWidget(place);
    // Not at each key: a new text lays out and paints the whole bar.
    auto* pause = new QTimer(this);
    pause->setSingleShot(true);
    pause->setInterval(100);
    connect(pause, &QTimer::timeout, place, [place, &tabs] {
        const SourceEditor* editor = tabs.active();
        if (editor == nullptr)
            return place->clear();
        const auto [line, column] = editor->placeOf(editor->cursor());
        place->setText(
            tr("Line %1, column %2    %3    ").arg(line).arg(column).arg(editor->formatText()));
    });
    connect(&tabs, &QTabWidget::currentChanged, pause, [pause] { pause->start(); });
    connect(&tabs, &EditorTabs::viewAdded, pause, [pause](const SourceEditor& editor) {
        connect(&editor, &QsciScintilla::cursorPositionChanged, pause, [pause] { pause->start(); });
    });
}

} // namespace clyde::ui
