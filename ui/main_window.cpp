#include "ui/main_window.h"

#include "ui/buffers/buffers_panel.h"
#include "ui/devices/device_panel.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/file_commands.h"
#include "ui/launch/launch_panel.h"
#include "ui/output/findings_view.h"
#include "ui/output/results_panel.h"
#include "ui/run_toolbar.h"
#include "ui/theme.h"
#include "ui/workbench.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QProgressBar>
#include <QSettings>
#include <QStatusBar>
#include <QStyle>
#include <QTimer>

namespace clyde::ui {
namespace {

constexpr int settingsFormat = 1;

QSettings openSettings()
{
    return {QSettings::IniFormat, QSettings::UserScope, "clyde", "clyde"};
}

} // namespace

MainWindow::MainWindow(const std::string& file)
    : tabs_(new EditorTabs), findings_(new FindingsView),
      workbench_(std::make_unique<Workbench>(*tabs_)),
      files_(std::make_unique<FileCommands>(*this, *tabs_, *workbench_))
{
    setCentralWidget(tabs_);
    setAcceptDrops(true);
    resize(1280, 800);
    addMenus();
    addPanels();
    addStatus();
    const QSettings settings = openSettings();
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/layout").toByteArray(), settingsFormat);

    if (file.empty())
        files_->openExample();
    else
        files_->open(file);
}

MainWindow::~MainWindow()
{
    // The panels refer to the workbench, and so must go before it.
    files_.reset();
    qDeleteAll(findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::addMenus()
{
    const auto onCurrent = [this](auto action) {
        return [this, action] {
            if (SourceEditor* editor = tabs_->current())
                action(*editor);
        };
    };
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(tr("&New"), QKeySequence::New, files_.get(), &FileCommands::openEmpty);
    QAction* open =
        file->addAction(style()->standardIcon(QStyle::SP_DialogOpenButton), tr("&Open…"),
                        QKeySequence::Open, files_.get(), &FileCommands::askAndOpen);
    QAction* save = file->addAction(
        style()->standardIcon(QStyle::SP_DialogSaveButton), tr("&Save"), QKeySequence::Save, this,
        onCurrent([this](SourceEditor& editor) { tabs_->save(editor); }));
    file->addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this,
                    onCurrent([this](SourceEditor& editor) { tabs_->save(editor, true); }));
    file->addSeparator();
    file->addAction(tr("Save &launch"), Qt::CTRL | Qt::ALT | Qt::Key_S, this,
                    [this] { files_->saveLaunch(false); })
        ->setObjectName("saveLaunch");
    file->addAction(tr("Save launch as…"), this, [this] { files_->saveLaunch(true); });
    file->addSeparator();
    file->addAction(tr("&Close"), Qt::CTRL | Qt::Key_W, this,
                    [this] { tabs_->closeTab(tabs_->currentIndex()); });
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    viewMenu_ = menuBar()->addMenu(tr("&View"));
    QMenu* run = menuBar()->addMenu(tr("&Run"));
    auto* toolBar = new RunToolBar(*workbench_, *run);
    QAction* first = toolBar->actions().front();
    toolBar->insertActions(first, {open, save});
    toolBar->insertSeparator(first);
    addToolBar(toolBar);
    run->addSeparator();
    run->addAction(tr("&Next finding"), Qt::Key_F8, this, [this] { findings_->goToNext(1); });
    run->addAction(tr("&Previous finding"), Qt::SHIFT | Qt::Key_F8, this,
                   [this] { findings_->goToNext(-1); });
}

QDockWidget* MainWindow::addPanel(const QString& title, QWidget* panel, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title + "Dock");
    dock->setWidget(panel);
    addDockWidget(area, dock);
    viewMenu_->addAction(dock->toggleViewAction());
    return dock;
}

void MainWindow::addPanels()
{
    auto* devices = new DevicePanel;
    connect(workbench_.get(), &Workbench::devicesListed, devices, &DevicePanel::showDevices);
    connect(workbench_.get(), &Workbench::deviceChosen, devices, &DevicePanel::showChosen);
    connect(devices, &DevicePanel::deviceChosen, workbench_.get(), &Workbench::chooseDevice);

    QDockWidget* left = addPanel(tr("Devices"), devices, Qt::LeftDockWidgetArea);
    QDockWidget* right =
        addPanel(tr("Launch"), new LaunchPanel(workbench_->document()), Qt::RightDockWidgetArea);
    QDockWidget* bottom = addPanel(tr("Results"), makeResultsPanel(), Qt::BottomDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    resizeDocks({left, right}, {250, 330}, Qt::Horizontal);
    resizeDocks({bottom}, {300}, Qt::Vertical);
    connect(workbench_.get(), &Workbench::finished, bottom, &QWidget::show);
}

QWidget* MainWindow::makeResultsPanel()
{
    auto* buffers = new BuffersPanel;
    auto* results = new ResultsPanel(findings_, buffers);
    const Workbench* workbench = workbench_.get();
    connect(workbench, &Workbench::finished, tabs_, &EditorTabs::showReport);
    connect(workbench, &Workbench::finished, findings_, &FindingsView::showReport);
    connect(workbench, &Workbench::finished, buffers, &BuffersPanel::showReport);
    connect(workbench, &Workbench::finished, results, &ResultsPanel::showReport);
    connect(workbench, &Workbench::resultsWentStale, results, &ResultsPanel::markStale);
    connect(workbench, &Workbench::resultsWentStale, tabs_, &EditorTabs::markStale);
    connect(&workbench_->document(), &LaunchDocument::changed, buffers,
            [this, buffers] { buffers->showPlan(workbench_->document().plan()); });
    connect(files_.get(), &FileCommands::launchSwitched, buffers, &BuffersPanel::forgetResults);

    connect(findings_, &FindingsView::placeChosen, tabs_, &EditorTabs::goTo);
    connect(findings_, &FindingsView::elementChosen, results,
            [=](const std::string& name, std::int64_t element) {
                results->setCurrentWidget(buffers);
                buffers->showElement(name, element);
            });
    connect(buffers, &BuffersPanel::saveRequested, files_.get(), &FileCommands::saveBuffer);
    connect(buffers, &BuffersPanel::keepRequested, files_.get(), &FileCommands::keepAsExpected);
    return results;
}

void MainWindow::addStatus()
{
    QLabel* outcome = makePlainLabel({});
    outcome->setObjectName("outcome");
    auto* busy = new QProgressBar;
    busy->setTextVisible(false);
    busy->setMaximumSize(120, 14);
    statusBar()->addWidget(outcome, 1);
    statusBar()->addPermanentWidget(busy);
    busy->hide();
    // A quick run is over before a sign of it could be seen, and would only wait for its painting.
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    connect(delay, &QTimer::timeout, this, [=] {
        busy->show();
        if (busy->maximum() == 0)
            outcome->setText(tr("Running…"));
    });
    connect(workbench_.get(), &Workbench::runningChanged, this, [=](bool isRunning) {
        busy->setRange(0, 0);
        busy->hide();
        if (isRunning)
            delay->start(60);
        else
            delay->stop();
    });
    connect(workbench_.get(), &Workbench::progressed, this,
            [=](const QString& activity, double done) {
                busy->setRange(0, 100);
                busy->setValue(static_cast<int>(100 * done));
                outcome->setText(QString("%1: %2%").arg(activity).arg(busy->value()));
            });
    connect(workbench_.get(), &Workbench::finished, this, [outcome](const SharedReport& report) {
        outcome->setText(toQt(outcomeText(*report)));
    });
    connect(&workbench_->document(), &LaunchDocument::changed, this, [this] {
        const LaunchDocument::Contents& contents = workbench_->document().contents();
        const bool hasFile = !contents.file.empty();
        setWindowTitle(
            QFileInfo(toQt(hasFile ? contents.file : contents.launch.source)).fileName() +
            (hasFile && contents.isModified ? " •" : "") + " – Clyde");
    });
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!files_->mayQuit())
        return event->ignore();
    QSettings settings = openSettings();
    settings.setValue("format", settingsFormat);
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/layout", saveState(settingsFormat));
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
