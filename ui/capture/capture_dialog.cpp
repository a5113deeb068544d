#include "ui/capture/capture_dialog.h"

#include "data/stores/capture_index.h"
#include "model/finding.h"
#include "model/hints.h"
#include "model/text.h"
#include "ui/capture/program_form.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QDir>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTreeWidget>

namespace clyde::ui {

CaptureDialog::CaptureDialog(QWidget* parent)
    : QDialog(parent), form_(new ProgramForm),
      folder_(form_->addFolderField(tr("&Save in"), "folder",
                                    tr("A new folder in %1").arg(dataFolder("captures")))),
      kernels_(form_->addField(tr("&Kernels"), "kernels", tr("All; or names such as blur, scan*"))),
      launches_(form_->addField(tr("&Launches"), "launches",
                                tr("1-3 of each kernel; or such as 100, 10-, all"))),
      sizeLimit_(form_->addField(tr("Si&ze limit"), "sizeLimit", tr("4G; or such as 200M"))),
      start_(makeButton("startCapture", tr("&Capture"), [this] { startOrStop(); })),
      open_(
          makeButton("openCaptured", tr("&Open launch"),
                     [this] {
                         emit launchChosen(
                             list_->currentItem()->data(0, Qt::UserRole).toString().toStdString());
                     })),
      status_(makeParagraph("captureStatus", Tone::Plain)), list_(new QTreeWidget)
{
    setObjectName("capture");
    setWindowTitle(tr("Capture a program"));
    resize(820, 600);
    list_->setObjectName("capturedLaunches");
    list_->setAccessibleName(tr("Captured launches"));
    list_->setHeaderLabels({tr("Kernel"), tr("Launch"), tr("File"), tr("Remark")});
    list_->setRootIsDecorated(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    open_->setEnabled(false);

    auto* panes = new QSplitter(Qt::Vertical);
    panes->addWidget(list_);
    panes->addWidget(form_->output);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(form_);
    layout->addLayout(makeRow({start_, status_, open_}, 1));
    layout->addWidget(panes, 1);

    connect(list_, &QTreeWidget::currentItemChanged, open_, [this](const QTreeWidgetItem* item) {
        open_->setEnabled(item != nullptr && item->data(0, Qt::UserRole).isValid());
    });
    connect(list_, &QTreeWidget::itemActivated, open_, &QPushButton::click);
    // Enter in the list opens a launch, and must not also run the program again.
    for (QPushButton* button : {start_, open_})
        button->setAutoDefault(false);
    connect(form_, &ProgramForm::startAsked, start_, &QPushButton::click);
    connect(form_, &ProgramForm::ended, this, &CaptureDialog::finish);
}

void CaptureDialog::captureLaunch(const ProgramForm& form, const QString& kernel, qint64 number,
                                  std::function<void()> afterOpening)
{
    if (form_->isRunning())
        return;
    form_->takeProgramOf(form);
    folder_->clear();
    kernels_->setText(kernel);
    launches_->setText(QString::number(number));
    startOrStop();
    opensAtEnd_ = true;
    afterOpening_ = std::move(afterOpening);
}

void CaptureDialog::startOrStop()
{
    if (form_->isRunning()) {
        start_->setText(tr("&Kill"));
        return form_->stop();
    }
    const QString folder = folder_->text().isEmpty()
                               ? dataFolder("captures") + QDateTime::currentDateTime().toString(
                                                              "/yyyy-MM-dd_HH-mm-ss.zzz")
                               : form_->absolutePath(folder_->text());
    target_ = QFileInfo::exists(toQt(captureIndexPath(folder.toStdString()))) ? QString() : folder;
    opensAtEnd_ = false;
    list_->clear();
    status_->setText(tr("Running…"));
    start_->setText(tr("&Stop"));
    form_->start({"capture", "--output=" + folder},
                 {{"--kernel", kernels_}, {"--launches", launches_}, {"--max-size", sizeLimit_}});
}

void CaptureDialog::finish()
{
    start_->setText(tr("&Capture"));
    if (target_.isEmpty() || !QFileInfo::exists(toQt(captureIndexPath(target_.toStdString()))))
        return status_->setText(form_->problem().isEmpty()
                                    ? tr("Nothing was captured: the reason is below.")
                                    : form_->problem());
    showCapture(target_);
    if (opensAtEnd_ && list_->topLevelItemCount() == 1 && open_->isEnabled()) {
        hide();
        open_->click();
        if (afterOpening_)
            afterOpening_();
    }
}

void CaptureDialog::showCapture(const QString& folder)
{
    list_->clear();
    try {
        const Capture capture = readCaptureIndex(folder.toStdString());
        for (const CapturedLaunch& launch : capture.launches) {
            auto* item = new QTreeWidgetItem(
                list_, {toQt(launch.kernel), QString::number(launch.number),
                        launch.file.empty() ? tr("Cannot be replayed") : toQt(launch.file),
                        toQt(hints::forWindow(launch.remark))});
            item->setToolTip(3, plainToolTip(item->text(3)));
            if (!launch.file.empty())
                item->setData(0, Qt::UserRole, QDir(folder).filePath(toQt(launch.file)));
        }
        list_->setCurrentItem(list_->topLevelItem(0));
        list_->setFocus();
        status_->setText(tr("Launches captured: %1 of %2. The program ended with %3. %4")
                             .arg(QString::number(capture.writtenCount()),
                                  QString::number(capture.madeCount()), toQt(capture.ending),
                                  toQt(hints::forWindow(join(capture.remarks, ". ")))));
    } catch (const Refusal& refusal) {
        status_->setText(refusal.what());
    }
}

} // namespace clyde::ui
