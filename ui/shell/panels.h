#pragma once

namespace clyde::ui {

class BuffersPanel;
class DevicePanel;
class EditorArea;
class EditorTabs;
class ExamplesPanel;
class FilesPanel;
class LaunchPanel;
class OutlinePanel;
class Panel;
class PlayBar;
class ProbePanel;
class ProfilePanel;
class Project;
class RangeExplorer;
class ReportMarks;
class ReportPanel;
class SearchPanel;
class SideBar;
class TestsPanel;
class TraceCursor;
class TracePanel;
class TunePanel;
class Workbench;

/// Makes all the panels, each in its dock. The window that takes the docks owns them.
struct Panels {
    Panels(EditorTabs& tabs, Workbench& workbench, const Project& project);

    EditorArea* editors;
    ReportMarks* marks;
    TraceCursor* cursor;

    SideBar* side;
    FilesPanel* files;
    SearchPanel* search;
    OutlinePanel* outline;
    TestsPanel* tests;
    DevicePanel* devices;
    ExamplesPanel* examples;

    Panel* result;
    PlayBar* play;
    BuffersPanel* buffers;
    RangeExplorer* explorer;
    ProfilePanel* profile;
    TunePanel* tune;

    LaunchPanel* launch;

    ReportPanel* report;
    TracePanel* trace;
    ProbePanel* probe;
};

} // namespace clyde::ui
