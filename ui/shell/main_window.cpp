#include "ui/shell/main_window.h"

#include "model/text.h"
#include "ui/buffers/buffers_panel.h"
#include "ui/devices/device_panel.h"
#include "ui/editor/code_assistant.h"
#include "ui/editor/completer.h"
#include "ui/editor/edit_menu.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/find_bar.h"
#include "ui/editor/recovery_store.h"
#include "ui/editor/source_editor.h"
#include "ui/explorer/range_explorer.h"
#include "ui/gallery/examples.h"
#include "ui/gallery/welcome_page.h"
#include "ui/launch/launch_panel.h"
#include "ui/output/findings_view.h"
#include "ui/output/results_panel.h"
#include "ui/profile/history_view.h"
#include "ui/profile/profile_panel.h"
#include "ui/profile/tune_panel.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/file_menu.h"
#include "ui/shell/run_toolbar.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/workbench.h"
#include "ui/style/appearance.h"
#include "ui/style/settings.h"
#include "ui/style/theme.h"
#include "ui/trace/probe_panel.h"
#include "ui/trace/trace_panel.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QStackedWidget>
#include <QTimer>

namespace clyde::ui {
namespace {

/// Turns each tab widget and dock around `widget` to it.
void bringIntoView(QWidget* widget)
{
    for (QWidget* part = widget; part != nullptr; part = part->parentWidget()) {
        if (auto* dock = qobject_cast<QDockWidget*>(part)) {
            dock->show();
            dock->raise();
        }
        QWidget* pages = part->parentWidget();
        if (auto* tabs =
                qobject_cast<QTabWidget*>(pages != nullptr ? pages->parentWidget() : nullptr))
            tabs->setCurrentWidget(part);
    }
}

} // namespace

MainWindow::MainWindow(const std::string& file)
    : appearance_(std::make_unique<Appearance>()), tabs_(new EditorTabs),
      findBar_(new FindBar(*tabs_)), findings_(new FindingsView),
      workbench_(std::make_unique<Workbench>(*tabs_)),
      files_(std::make_unique<FileCommands>(*this, *tabs_, *workbench_)),
      recovery_(std::make_unique<RecoveryStore>(*tabs_)),
      status_(new StatusBar(*workbench_, *tabs_))
{
    setAcceptDrops(true);
    setStatusBar(status_);
    resize(1280, 800);
    addEditors();
    addMenus();
    addPanels();
    connect(recovery_.get(), &RecoveryStore::failed, status_, &StatusBar::say);
    connect(&workbench_->document(), &LaunchDocument::changed, this, [this] {
        const LaunchDocument::Contents& contents = workbench_->document().contents();
        const bool hasFile = !contents.file.empty();
        setWindowTitle(
            QFileInfo(toQt(hasFile ? contents.file : contents.launch.source)).fileName() +
            (hasFile && contents.isModified ? " •" : "") + " – Clyde");
    });
    restore(file);
}

MainWindow::~MainWindow()
{
    // The panels and the editors refer to the workbench, and so must go before it.
    files_.reset();
    recovery_.reset();
    tabs_->blockSignals(true);
    qDeleteAll(findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(tabs_->editors());
}

void MainWindow::restore(const std::string& file)
{
    const QSettings settings = openSettings();
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/layout").toByteArray(), settingsFormat);
    tabs_->setZoom(settings.value("editor/zoom").toInt());
    for (const QString& path :
         file.empty() ? settings.value("files/open").toStringList() : QStringList())
        if (QFileInfo::exists(path))
            files_->open(path.toStdString());
    const std::vector<std::string> recovered = recovery_->recover();
    for (const std::string& path : recovered)
        files_->open(path);
    if (!recovered.empty())
        status_->say(tr("Clyde did not end normally. The unsaved text of %1 is back.")
                         .arg(toQt(counted(recovered.size(), "file"))));
    if (!file.empty())
        files_->open(file);
    else if (!settings.contains("files/open") && recovered.empty())
        files_->openExample(allExamples().at(0).name);
    if (tabs_->count() == 0)
        showWelcome();
    else
        tabs_->current()->setFocus();
}

void MainWindow::addEditors()
{
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(tabs_, 1);
    layout->addWidget(findBar_);
    auto* pages = new QStackedWidget;
    pages->addWidget(page);
    setCentralWidget(pages);

    connect(tabs_, &EditorTabs::editorAdded, this, [this](SourceEditor& editor) {
        new Completer(editor, workbench_->language());
        connect(new CodeAssistant(editor, workbench_->language()), &CodeAssistant::placeChosen,
                tabs_, &EditorTabs::goToCurrent);
    });
    connect(files_.get(), &FileCommands::opened, pages, [pages] { pages->setCurrentIndex(0); });
    connect(tabs_, &QTabWidget::currentChanged, this, [this, pages](int index) {
        if (index < 0)
            showWelcome();
        else
            pages->setCurrentIndex(0);
    });
}

void MainWindow::showWelcome()
{
    auto* pages = static_cast<QStackedWidget*>(centralWidget());
    if (welcome_ == nullptr) {
        pages->addWidget(welcome_ = new WelcomePage);
        connect(welcome_, &WelcomePage::exampleChosen, files_.get(), &FileCommands::openExample);
        connect(welcome_, &WelcomePage::fileChosen, this,
                [this](const QString& path) { files_->open(path.toStdString()); });
    }
    welcome_->showRecent(FileMenu::recentFiles());
    pages->setCurrentWidget(welcome_);
    welcome_->setFocus();
}

void MainWindow::addMenus()
{
    auto* file = new FileMenu(*this, *tabs_, *files_);
    menuBar()->addMenu(file);
    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    viewMenu_ = menuBar()->addMenu(tr("&View"));
    addEditorCommands(*edit, *viewMenu_, *tabs_, *findBar_);
    appearance_->addChoicesTo(*viewMenu_->addMenu(tr("&Theme")));
    panelMenu_ = viewMenu_->addMenu(tr("Pane&ls"));
    viewMenu_->addAction(tr("&Welcome"), this, &MainWindow::showWelcome)->setObjectName("welcome");
    viewMenu_->addSeparator();
    viewMenu_->addAction(tr("&Editor"), Qt::ALT | Qt::Key_0, this, [this] {
        if (tabs_->count() == 0)
            return;
        static_cast<QStackedWidget*>(centralWidget())->setCurrentIndex(0);
        tabs_->current()->setFocus();
    });

    QMenu* run = runMenu_ = menuBar()->addMenu(tr("&Run"));
    auto* toolBar = new RunToolBar(*workbench_, *run);
    QAction* first = toolBar->actions().front();
    toolBar->insertActions(first, file->mainActions());
    toolBar->insertSeparator(first);
    addToolBar(toolBar);
    run->addSeparator();
    run->addAction(tr("&Next finding"), Qt::Key_F8, this, [this] { findings_->goToNext(1); });
    run->addAction(tr("&Previous finding"), Qt::SHIFT | Qt::Key_F8, this,
                   [this] { findings_->goToNext(-1); });
}

void MainWindow::addWayTo(const QString& title, const QKeySequence& keys, QWidget* widget)
{
    viewMenu_->addAction(title, keys, widget, [widget] {
        bringIntoView(widget);
        QWidget* first = widget;
        for (QWidget* part : widget->findChildren<QWidget*>())
            if ((first->focusPolicy() & Qt::TabFocus) == 0 && part->isVisible() &&
                part->isEnabled() && (part->focusPolicy() & Qt::TabFocus) != 0)
                first = part;
        first->setFocus(Qt::ShortcutFocusReason);
    });
}

QDockWidget* MainWindow::addPanel(const QString& title, QWidget* panel, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title + "Dock");
    dock->setWidget(panel);
    addDockWidget(area, dock);
    panelMenu_->addAction(dock->toggleViewAction());
    return dock;
}

void MainWindow::addPanels()
{
    auto* devices = new DevicePanel;
    connect(workbench_.get(), &Workbench::devicesListed, devices, &DevicePanel::showDevices);
    connect(workbench_.get(), &Workbench::devicesListedInFull, devices,
            &DevicePanel::showDevicesInFull);
    connect(devices, &DevicePanel::diagnosisWanted, workbench_.get(), &Workbench::diagnoseDrivers);
    connect(workbench_.get(), &Workbench::driversDiagnosed, devices, &DevicePanel::showDiagnosis);
    connect(workbench_.get(), &Workbench::deviceChosen, devices, &DevicePanel::showChosen);
    connect(devices, &DevicePanel::deviceChosen, workbench_.get(), &Workbench::chooseDevice);
    connect(devices, &DevicePanel::fullListWanted, workbench_.get(), &Workbench::listDevicesInFull);
    connect(devices, &DevicePanel::remoteAdded, workbench_.get(), &Workbench::addRemote);
    auto* launch = new LaunchPanel(workbench_->document());
    addWayTo(tr("&Devices"), Qt::ALT | Qt::Key_1, devices);
    addWayTo(tr("Laun&ch"), Qt::ALT | Qt::Key_2, launch);
    addResultsPanel();
    addProfilePanels();
    addDebugPanels();
    for (int page = 0; page < results_->count(); ++page)
        addWayTo(results_->tabText(page), QKeySequence(QString("Alt+") + "3456789TP"[page]),
                 results_->widget(page));
    viewMenu_->addAction(tr("Co&mpare all devices…"), devices, &DevicePanel::compare)
        ->setObjectName("compareDevices");

    QDockWidget* left = addPanel(tr("Devices"), devices, Qt::LeftDockWidgetArea);
    QDockWidget* right = addPanel(tr("Launch"), launch, Qt::RightDockWidgetArea);
    QDockWidget* bottom = addPanel(tr("Results"), results_, Qt::BottomDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    resizeDocks({left, right}, {260, 320}, Qt::Horizontal);
    resizeDocks({bottom}, {300}, Qt::Vertical);
    connect(workbench_.get(), &Workbench::finished, bottom, &QWidget::show);
}

void MainWindow::addResultsPanel()
{
    auto* buffers = buffers_ = new BuffersPanel;
    auto* explorer = explorer_ = new RangeExplorer(workbench_->document());
    results_ = new ResultsPanel(findings_, buffers);
    results_->addTab(explorer, tr("Work-items"));

    const Workbench* workbench = workbench_.get();
    connect(workbench, &Workbench::finished, tabs_, &EditorTabs::showReport);
    connect(workbench, &Workbench::finished, findings_, &FindingsView::showReport);
    connect(workbench, &Workbench::finished, buffers, &BuffersPanel::showReport);
    connect(workbench, &Workbench::finished, results_, &ResultsPanel::showReport);
    connect(workbench, &Workbench::resultsWentStale, results_, &ResultsPanel::markStale);
    connect(workbench, &Workbench::resultsWentStale, tabs_, &EditorTabs::markStale);
    connect(&workbench_->document(), &LaunchDocument::changed, buffers,
            [this, buffers] { buffers->showPlan(workbench_->document().plan()); });
    connect(files_.get(), &FileCommands::launchSwitched, buffers, &BuffersPanel::forgetResults);
    connect(files_.get(), &FileCommands::launchSwitched, explorer,
            [explorer] { explorer->markFinding(nullptr); });
    connect(findings_, &FindingsView::placeChosen, tabs_, &EditorTabs::goTo);
    connect(findings_, &FindingsView::findingSelected, explorer, &RangeExplorer::markFinding);
    connect(findings_, &FindingsView::elementChosen, buffers,
            [buffers](const std::string& name, std::int64_t element) {
                bringIntoView(buffers);
                buffers->showElement(name, element);
            });
    connect(buffers, &BuffersPanel::saveRequested, files_.get(), &FileCommands::saveBuffer);
    connect(buffers, &BuffersPanel::keepRequested, files_.get(), &FileCommands::keepAsExpected);
}

void MainWindow::addProfilePanels()
{
    auto* profile = new ProfilePanel;
    auto* tune = new TunePanel(workbench_->document());
    results_->addTab(profile, tr("Profile"));
    results_->addTab(tune, tr("Tune"));
    Workbench* workbench = workbench_.get();
    const auto followSource = [=] {
        profile->history().setSource(workbench->document().launch().source);
    };
    connect(workbench, &Workbench::finished, profile, &ProfilePanel::showReport);
    connect(workbench, &Workbench::finished, profile, followSource);
    connect(workbench, &Workbench::tunedSoFar, tune, &TunePanel::showSoFar);
    connect(workbench, &Workbench::finished, tune, &TunePanel::showReport);
    connect(files_.get(), &FileCommands::launchSwitched, profile, followSource);
    connect(files_.get(), &FileCommands::launchSwitched, tune, &TunePanel::forgetResults);
    connect(profile, &ProfilePanel::profileRequested, workbench, &Workbench::profile);
    connect(tune, &TunePanel::tuneRequested, workbench, &Workbench::tune);
    connect(&profile->history(), &HistoryView::restoreRequested, files_.get(),
            &FileCommands::restore);
    runMenu_->addSeparator();
    runMenu_->addAction(tr("Pro&file"), Qt::CTRL | Qt::Key_P, profile, [=] {
        bringIntoView(profile);
        workbench->profile();
    });
    runMenu_->addAction(tr("T&une"), Qt::CTRL | Qt::Key_T, tune, [=] {
        bringIntoView(tune);
        workbench->tune(false);
    });
}

void MainWindow::addDebugPanels()
{
    Workbench* workbench = workbench_.get();
    QMenu* menu = menuBar()->addMenu(tr("&Debug"));
    auto* cursor = new TraceCursor(*tabs_);
    auto* trace = new TracePanel(*cursor, *menu);
    auto* probe = new ProbePanel;
    cursor->setParent(trace);
    results_->addTab(trace, tr("Trace"));
    results_->addTab(probe, tr("Probe"));
    const auto look = [=](QWidget* panel, Questions questions) {
        questions.step = questions.step.value_or(workbench->document().stepIndex());
        bringIntoView(panel);
        workbench->look(questions);
    };
    connect(trace, &TracePanel::asked, this,
            [=](const Questions& questions) { look(trace, questions); });
    connect(probe, &ProbePanel::asked, this,
            [=](const Questions& questions) { look(probe, questions); });
    connect(workbench, &Workbench::looked, cursor, &TraceCursor::showReport);
    connect(workbench, &Workbench::looked, trace, &TracePanel::showWriters);
    connect(workbench, &Workbench::looked, probe, &ProbePanel::showReport);
    connect(workbench, &Workbench::looked, explorer_, &RangeExplorer::markFailingItems);
    connect(workbench, &Workbench::looked, tabs_, &EditorTabs::showCoverage);
    connect(workbench, &Workbench::resultsWentStale, cursor, &TraceCursor::forget);
    connect(findings_, &FindingsView::debugRequested, trace, &TracePanel::follow);
    connect(findings_, &FindingsView::failingItemsRequested, this,
            [=, this](const Finding& finding) {
                explorer_->markFinding(&finding);
                look(explorer_, {.step = finding.step, .failuresOf = finding});
            });
    connect(explorer_, &RangeExplorer::itemActivated, trace, [=](unsigned step, const Size3& item) {
        trace->setItem(item);
        trace->requestTrace(step, {});
    });
    connect(buffers_, &BuffersPanel::writersRequested, this,
            [=](const std::string& name, std::uint64_t element, std::uint64_t count) {
                look(trace, {.writers = {{name, element, count}}});
            });

    const auto addAtCursor = [&](const QString& title, const QKeySequence& keys, auto command) {
        menu->addAction(title, keys, this, [this, command] {
            if (SourceEditor* editor = tabs_->current())
                command(*editor,
                        Location{editor->path(), editor->placeOf(editor->cursor()).first, 1});
        });
    };
    menu->addSeparator();
    addAtCursor(
        tr("Toggle &breakpoint"), Qt::Key_F9,
        [](SourceEditor& editor, const Location& line) { editor.toggleBreakpoint(line.line); });
    addAtCursor(tr("&Trace to this line"), Qt::Key_F4, [=](SourceEditor&, const Location& line) {
        trace->requestTrace(std::nullopt, line);
    });
    addAtCursor(tr("&Probe"), Qt::Key_F7, [=](SourceEditor& editor, const Location& line) {
        probe->probe(line, editor.hasSelectedText() ? editor.selectedText()
                                                    : toQt(editor.wordAt(editor.cursor()).text));
    });
    menu->addAction(tr("Show &coverage"), Qt::SHIFT | Qt::Key_F7, this,
                    [=] { workbench->look({.wantsCoverage = true}); });
}

void MainWindow::paintEvent(QPaintEvent* /*event*/)
{
    QTimer::singleShot(40, workbench_.get(), &Workbench::begin);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!files_->mayQuit())
        return event->ignore();
    QSettings settings = openSettings();
    settings.setValue("format", settingsFormat);
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/layout", saveState(settingsFormat));
    settings.setValue("editor/zoom", tabs_->zoom());
    settings.setValue("files/open", files_->openFiles());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(event->mimeData()->hasUrls());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            files_->open(url.toLocalFile().toStdString());
}

} // namespace clyde::ui
