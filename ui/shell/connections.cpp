#include "ui/buffers/buffers_panel.h"
#include "ui/devices/device_panel.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/report_marks.h"
#include "ui/editor/source_editor.h"
#include "ui/explorer/range_explorer.h"
#include "ui/gallery/examples_panel.h"
#include "ui/launch/launch_panel.h"
#include "ui/launch/reference_form.h"
#include "ui/output/findings_view.h"
#include "ui/output/report_panel.h"
#include "ui/profile/history_view.h"
#include "ui/profile/profile_panel.h"
#include "ui/profile/tune_panel.h"
#include "ui/project/files_panel.h"
#include "ui/project/outline_panel.h"
#include "ui/project/search_panel.h"
#include "ui/project/tests_panel.h"
#include "ui/shell/shell.h"
#include "ui/shell/side_bar.h"
#include "ui/trace/probe_panel.h"
#include "ui/trace/trace_panel.h"

namespace clyde::ui {
namespace {

/// The connection ends with the receiver, which a lambda's captures must outlive.
template <typename Sender, typename Signal, typename Receiver, typename Slot>
void wire(const Sender* sender, Signal signal, const Receiver* receiver, Slot slot)
{
    QObject::connect(sender, signal, receiver, slot);
}

void connectDevices(Shell& shell)
{
    Workbench* workbench = &shell.workbench;
    DevicePanel* devices = shell.panels.devices;
    wire(workbench, &Workbench::devicesListed, devices, [devices](const DeviceList& list) {
        devices->showDevices(list);
        if (!list.problems.empty() && list.devices.empty())
            bringIntoView(devices);
    });
    wire(workbench, &Workbench::devicesListedInFull, devices, &DevicePanel::showDevicesInFull);
    wire(workbench, &Workbench::driversDiagnosed, devices, &DevicePanel::showDiagnosis);
    wire(workbench, &Workbench::deviceChosen, devices, &DevicePanel::showChosen);
    wire(devices, &DevicePanel::diagnosisWanted, workbench, &Workbench::diagnoseDrivers);
    wire(devices, &DevicePanel::deviceChosen, workbench, &Workbench::chooseDevice);
    wire(devices, &DevicePanel::fullListWanted, workbench, &Workbench::listDevicesInFull);
    wire(devices, &DevicePanel::remoteAdded, workbench, &Workbench::addRemote);
    wire(devices, &DevicePanel::pageOpened, &shell.tabs, &EditorTabs::showPage);
}

void connectProject(Shell& shell)
{
    const Panels& panels = shell.panels;
    Workbench* workbench = &shell.workbench;
    FileCommands* files = &shell.files;
    wire(files, &FileCommands::folderOpened, &shell.project, &Project::open);
    wire(files, &FileCommands::folderOpened, panels.files, [&] { bringIntoView(panels.files); });
    wire(&shell.project, &Project::listed, workbench,
         [&] { shell.workbench.book().addKnownFiles(shell.project.listing().launches); });
    wire(&workbench->document(), &LaunchDocument::edited, &shell.project,
         [&] { shell.project.followSource(shell.workbench.document().launch().source); });
    wire(&shell.tabs, &QTabWidget::currentChanged, panels.files, [&] {
        panels.files->showCurrent(shell.tabs.current() != nullptr ? shell.tabs.current()->path()
                                                                  : "");
    });
    wire(panels.files, &FilesPanel::fileChosen, files, &FileCommands::edit);
    wire(panels.files, &FilesPanel::folderWanted, files, &FileCommands::askForFolder);
    wire(panels.search, &SearchPanel::placeChosen, files, &FileCommands::goTo);
    wire(panels.outline, &OutlinePanel::placeChosen, &shell.tabs, &EditorTabs::goToCurrent);
    wire(panels.examples, &ExamplesPanel::exampleChosen, files, &FileCommands::openExample);
    wire(panels.tests, &TestsPanel::runRequested, workbench, &Workbench::runTests);
    wire(workbench, &Workbench::tested, panels.tests, &TestsPanel::showResult);
    wire(workbench, &Workbench::runningChanged, panels.tests, &TestsPanel::showEnd);
    wire(panels.tests, &TestsPanel::testChosen, files,
         [=](const std::string& file, const SharedReport& report) {
             files->open(file);
             if (report)
                 workbench->showReport(report);
         });
}

void connectLaunch(Shell& shell)
{
    const Panels& panels = shell.panels;
    LaunchDocument& document = shell.workbench.document();
    wire(panels.launch, &LaunchPanel::saveRequested, &shell.files, &FileCommands::saveLaunch);
    wire(panels.launch, &LaunchPanel::textRequested, &shell.files, &FileCommands::editLaunch);
    wire(panels.marks, &ReportMarks::runRequested, &shell.workbench, &Workbench::runKernel);
    wire(&document, &LaunchDocument::planned, panels.buffers, [&] {
        panels.buffers->showPlan(document.plan());
        panels.marks->showKernels(document.launch().source, document.plan().program.kernels);
    });
    wire(panels.buffers, &BuffersPanel::saveRequested, &shell.files, &FileCommands::saveBuffer);
    wire(panels.buffers, &BuffersPanel::keepRequested, &shell.files, &FileCommands::keepAsExpected);
    wire(panels.buffers, &BuffersPanel::referenceRequested, panels.launch,
         [&](const std::string& name) {
             panels.launch->references().chooseBuffer(name);
             goToWidget(&panels.launch->references());
         });
}

void connectReports(Shell& shell)
{
    const Panels& panels = shell.panels;
    const Workbench* workbench = &shell.workbench;
    wire(workbench, &Workbench::finished, panels.marks, &ReportMarks::showReport);
    wire(workbench, &Workbench::finished, panels.report, &ReportPanel::showReport);
    wire(workbench, &Workbench::finished, panels.buffers, &BuffersPanel::showReport);
    wire(workbench, &Workbench::finished, panels.profile, &ProfilePanel::showReport);
    wire(workbench, &Workbench::finished, panels.tune, &TunePanel::showReport);
    wire(workbench, &Workbench::finished, panels.cursor, &TraceCursor::forget);
    wire(workbench, &Workbench::finished, panels.result, [&](const SharedReport& report) {
        panels.profile->history().setSource(shell.workbench.document().launch().source);
        const QWidget* page = panels.result->currentPage();
        if (report->status() == Status::Ok &&
            ((page == panels.profile && !panels.profile->hasResults()) ||
             (page == panels.tune && !panels.tune->hasResults())))
            panels.result->turnTo(panels.buffers);
    });
    wire(workbench, &Workbench::resultsWentStale, panels.report, &ReportPanel::markStale);
    wire(workbench, &Workbench::resultsWentStale, panels.buffers, &BuffersPanel::markStale);
    wire(workbench, &Workbench::resultsWentStale, panels.marks, &ReportMarks::markStale);
    wire(workbench, &Workbench::resultsWentStale, panels.cursor, &TraceCursor::forget);
    wire(workbench, &Workbench::launchSwitched, panels.result, [&] {
        panels.marks->showReport(std::make_shared<const Report>());
        panels.report->showReport(nullptr);
        panels.buffers->forgetResults();
        panels.buffers->showPlan({});
        panels.explorer->markFinding(nullptr);
        panels.profile->forgetResults();
        panels.profile->history().setSource(shell.workbench.document().launch().source);
        panels.tune->forgetResults();
    });
}

void connectFindings(Shell& shell)
{
    const Panels& panels = shell.panels;
    FindingsView* findings = panels.report->findings;
    wire(findings, &FindingsView::placeChosen, &shell.tabs, &EditorTabs::goTo);
    wire(findings, &FindingsView::findingSelected, panels.marks, &ReportMarks::unfold);
    wire(findings, &FindingsView::findingSelected, panels.explorer, &RangeExplorer::markFinding);
    wire(findings, &FindingsView::debugRequested, panels.trace, &TracePanel::follow);
    wire(panels.marks, &ReportMarks::findingChosen, findings, [findings](std::size_t finding) {
        findings->select(finding);
        bringIntoView(findings);
    });
    wire(findings, &FindingsView::elementChosen, panels.buffers,
         [&](const std::string& name, std::int64_t element) {
             bringIntoView(panels.buffers);
             panels.buffers->showElement(name, element);
         });
    wire(findings, &FindingsView::failingItemsRequested, panels.explorer,
         [&](const Finding& finding) {
             panels.explorer->markFinding(&finding);
             shell.look(panels.explorer, {.step = finding.step, .failuresOf = finding});
         });
    wire(findings, &FindingsView::silenceRequested, panels.marks, [&](const Finding& finding) {
        panels.marks->silence(finding);
        shell.workbench.run();
    });
}

void connectDebugger(Shell& shell)
{
    const Panels& panels = shell.panels;
    const Workbench* workbench = &shell.workbench;
    wire(panels.trace, &TracePanel::asked, panels.trace,
         [&](const Questions& questions) { shell.look(panels.trace, questions); });
    wire(panels.probe, &ProbePanel::asked, panels.probe,
         [&](const Questions& questions) { shell.look(panels.probe, questions); });
    wire(panels.trace, &TracePanel::ended, &shell.layouts, [&] {
        shell.layouts.choose(Layouts::Edit);
        panels.report->turnTo(panels.report->findings);
    });
    wire(workbench, &Workbench::looked, panels.cursor, &TraceCursor::showReport);
    wire(workbench, &Workbench::looked, panels.probe, &ProbePanel::showReport);
    wire(workbench, &Workbench::looked, panels.explorer, &RangeExplorer::markFailingItems);
    wire(workbench, &Workbench::looked, panels.marks, &ReportMarks::showCoverage);
    // It asks for a trace, which must not begin while others still take this report.
    QObject::connect(workbench, &Workbench::looked, panels.trace, &TracePanel::showWriters,
                     Qt::QueuedConnection);
    wire(panels.explorer, &RangeExplorer::itemActivated, panels.trace,
         [&](unsigned step, const Size3& item) {
             panels.trace->setItem(item);
             panels.trace->requestTrace(step, {});
         });
    const auto findWriters = [&](const std::string& name, std::uint64_t element,
                                 std::uint64_t count) {
        shell.look(panels.trace, {.writers = {{name, element, count}}});
    };
    wire(panels.buffers, &BuffersPanel::writersRequested, panels.trace, findWriters);
    wire(panels.report->findings, &FindingsView::writersRequested, panels.trace, findWriters);
}

void connectProfiler(Shell& shell)
{
    const Panels& panels = shell.panels;
    Workbench* workbench = &shell.workbench;
    wire(workbench, &Workbench::tunedSoFar, panels.tune, &TunePanel::showSoFar);
    wire(panels.profile, &ProfilePanel::profileRequested, workbench, &Workbench::profile);
    wire(panels.tune, &TunePanel::tuneRequested, workbench, &Workbench::tune);
    wire(&panels.profile->history(), &HistoryView::restoreRequested, &shell.files,
         &FileCommands::restore);
    wire(&shell.layouts, &Layouts::chosen, panels.result, [&](Layouts::Kind kind) {
        panels.buffers->setDebugging(kind == Layouts::Debug);
        panels.result->turnTo(kind == Layouts::Profile ? static_cast<QWidget*>(panels.profile)
                                                       : panels.buffers);
        panels.report->turnTo(kind == Layouts::Debug ? static_cast<QWidget*>(panels.trace)
                                                     : panels.report->findings);
    });
}

} // namespace

void connectPanels(Shell& shell)
{
    connectDevices(shell);
    connectProject(shell);
    connectLaunch(shell);
    connectReports(shell);
    connectFindings(shell);
    connectDebugger(shell);
    connectProfiler(shell);
    connectLive(shell);
}

} // namespace clyde::ui
