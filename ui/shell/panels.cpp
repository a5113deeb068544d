#include "ui/shell/panels.h"

#include "ui/buffers/buffers_panel.h"
#include "ui/devices/device_panel.h"
#include "ui/editor/editor_area.h"
#include "ui/editor/report_marks.h"
#include "ui/explorer/range_explorer.h"
#include "ui/gallery/examples_panel.h"
#include "ui/launch/launch_panel.h"
#include "ui/live/play_bar.h"
#include "ui/output/report_panel.h"
#include "ui/profile/profile_panel.h"
#include "ui/profile/tune_panel.h"
#include "ui/project/files_panel.h"
#include "ui/project/outline_panel.h"
#include "ui/project/search_panel.h"
#include "ui/project/tests_panel.h"
#include "ui/shell/side_bar.h"
#include "ui/shell/workbench.h"
#include "ui/trace/probe_panel.h"
#include "ui/trace/trace_panel.h"

namespace clyde::ui {

Panels::Panels(EditorTabs& tabs, Workbench& workbench, const Project& project)
    : editors(new EditorArea(tabs, workbench.language())), marks(new ReportMarks(tabs)),
      cursor(new TraceCursor(*editors)), side(new SideBar), files(new FilesPanel(project)),
      search(new SearchPanel(project, tabs)),
      outline(new OutlinePanel(workbench.language(), tabs, workbench.document())),
      tests(new TestsPanel(project)), devices(new DevicePanel), examples(new ExamplesPanel),
      result(new Panel("ResultViewDock", Panel::tr("Result"))),
      play(new PlayBar(workbench.player())),
      buffers(new BuffersPanel(workbench.player().totals(), play)),
      explorer(new RangeExplorer(workbench.document())), profile(new ProfilePanel),
      tune(new TunePanel(workbench.document())),
      launch(new LaunchPanel(workbench.book(), workbench.document())), report(new ReportPanel),
      trace(new TracePanel(*cursor)), probe(new ProbePanel)
{
    side->addSidePage(files, Symbol::Files, Panel::tr("Files"), "Ctrl+Shift+E");
    side->addSidePage(search, Symbol::Search, Panel::tr("Search"), "Ctrl+Shift+F");
    side->addSidePage(outline, Symbol::Outline, Panel::tr("Outline"), "Alt+O");
    side->addSidePage(tests, Symbol::Tests, Panel::tr("Tests"), "Ctrl+Shift+T");
    side->addSidePage(devices, Symbol::Device, Panel::tr("Devices"), "Alt+1");
    side->addSidePage(examples, Symbol::Examples, Panel::tr("Examples"), "Alt+X");
    result->addPage(buffers, Panel::tr("Buffers"));
    result->addPage(explorer, Panel::tr("Work-items"));
    result->addPage(profile, Panel::tr("Profile"));
    result->addPage(tune, Panel::tr("Tune"));
    report->addPage(trace, Panel::tr("Debugger"));
    report->addPage(probe, Panel::tr("Probe"));
}

} // namespace clyde::ui
