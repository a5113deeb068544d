#include "ui/capture/capture_dialog.h"

#include "data/stores/capture_index.h"
#include "model/finding.h"
#include "model/hints.h"
#include "model/text.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QDateTime>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace clyde::ui {
namespace {

QLineEdit* makeCaptureField(const QString& name, const QString& placeholder)
{
    auto* field = new QLineEdit(openSettings().value("capture/" + name).toString());
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

} // namespace

CaptureDialog::CaptureDialog(QWidget* parent)
    : QDialog(parent), command_(makeCaptureField("command", "./simulate --steps 10")),
      workingFolder_(makeCaptureField("workingFolder", QDir::currentPath())),
      folder_(makeCaptureField("folder", tr("A new folder in %1").arg(dataFolder("captures")))),
      kernels_(makeCaptureField("kernels", tr("All; or names such as blur, scan*"))),
      launches_(makeCaptureField("launches", tr("1-3 of each kernel; or such as 100, 10-, all"))),
      sizeLimit_(makeCaptureField("sizeLimit", tr("1G; or such as 200M"))),
      start_(new QPushButton(tr("&Capture"))), status_(makePlainLabel({})), list_(new QTreeWidget),
      output_(new QPlainTextEdit), process_(new QProcess(this))
{
    setObjectName("capture");
    setWindowTitle(tr("Capture a program"));
    resize(820, 600);
    start_->setObjectName("startCapture");
    status_->setObjectName("captureStatus");
    status_->setWordWrap(true);
    list_->setObjectName("capturedLaunches");
    list_->setAccessibleName(tr("Captured launches"));
    list_->setHeaderLabels({tr("Kernel"), tr("Launch"), tr("File"), tr("Remark")});
    list_->setRootIsDecorated(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    output_->setReadOnly(true);
    output_->setFont(codeFont());
    output_->setMaximumBlockCount(5000);
    output_->setPlaceholderText(tr("What the program prints"));
    auto* open = new QPushButton(tr("&Open launch"));
    open->setObjectName("openCaptured");
    open->setEnabled(false);

    auto* panes = new QSplitter(Qt::Vertical);
    panes->addWidget(list_);
    panes->addWidget(output_);
    auto* row = new QHBoxLayout;
    row->addWidget(start_);
    row->addWidget(status_, 1);
    row->addWidget(open);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(makeForm());
    layout->addLayout(row);
    layout->addWidget(panes, 1);

    const auto chosenFile = [this] {
        return list_->currentItem() == nullptr
                   ? QString()
                   : list_->currentItem()->data(0, Qt::UserRole).toString();
    };
    connect(list_, &QTreeWidget::currentItemChanged, open,
            [=] { open->setEnabled(!chosenFile().isEmpty()); });
    connect(list_, &QTreeWidget::itemActivated, open, &QPushButton::click);
    connect(open, &QPushButton::clicked, this,
            [=, this] { emit launchChosen(chosenFile().toStdString()); });
    connect(start_, &QPushButton::clicked, this, &CaptureDialog::startOrStop);
    // Enter in the list opens a launch, and must not also run the program again.
    for (QPushButton* button : findChildren<QPushButton*>())
        button->setAutoDefault(false);
    connect(command_, &QLineEdit::returnPressed, start_, &QPushButton::click);
    process_->setProcessChannelMode(QProcess::MergedChannels);
    process_->setStandardInputFile(QProcess::nullDevice());
    connect(process_, &QProcess::readyRead, this, [this] {
        output_->moveCursor(QTextCursor::End);
        output_->insertPlainText(QString::fromUtf8(process_->readAll().right(1 << 16)));
    });
    connect(process_, &QProcess::stateChanged, this, [this](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning)
            finish();
    });
}

CaptureDialog::~CaptureDialog()
{
    process_->disconnect(this);
    // `clyde` passes each on to the program, and the second time it kills.
    for (int turn = 0; turn < 2 && process_->state() != QProcess::NotRunning; ++turn) {
        process_->terminate();
        process_->waitForFinished(2000);
    }
}

QLayout* CaptureDialog::makeForm()
{
    auto* form = new QFormLayout;
    const auto add = [&](const QString& title, QLineEdit* field,
                         const std::function<QString()>& browse) {
        auto* label = new QLabel(title);
        label->setBuddy(field);
        auto* row = new QHBoxLayout;
        row->addWidget(field);
        if (browse) {
            auto* button = new QPushButton(tr("Browse…"));
            row->addWidget(button);
            connect(button, &QPushButton::clicked, field, [=] {
                if (const QString chosen = browse(); !chosen.isEmpty())
                    field->setText(chosen);
            });
        }
        form->addRow(label, row);
    };
    const auto chooseFolder = [this] { return QFileDialog::getExistingDirectory(this); };
    add(tr("&Program and arguments"), command_, [this] {
        QString path = QFileDialog::getOpenFileName(this);
        return path.isEmpty() ? path : "'" + path.replace("'", "'\\''") + "' ";
    });
    add(tr("&Run it in"), workingFolder_, chooseFolder);
    add(tr("&Save in"), folder_, chooseFolder);
    add(tr("&Kernels"), kernels_, {});
    add(tr("&Launches"), launches_, {});
    add(tr("Si&ze limit"), sizeLimit_, {});
    return form;
}

void CaptureDialog::startOrStop()
{
    if (process_->state() != QProcess::NotRunning) {
        start_->setText(tr("&Kill"));
        return process_->terminate();
    }
    for (const QLineEdit* field : {command_, workingFolder_, kernels_, launches_, sizeLimit_})
        openSettings().setValue("capture/" + field->objectName(), field->text());
    const QString folder = folder_->text().isEmpty()
                               ? dataFolder("captures") + QDateTime::currentDateTime().toString(
                                                              "/yyyy-MM-dd_HH-mm-ss.zzz")
                               : QDir(workingFolder_->text()).absoluteFilePath(folder_->text());
    target_ = QFileInfo::exists(toQt(captureIndexPath(folder.toStdString()))) ? QString() : folder;
    QStringList words{"capture", "--output=" + folder};
    if (!kernels_->text().isEmpty())
        words << "--kernel=" + kernels_->text();
    if (!launches_->text().isEmpty())
        words << "--launches=" + launches_->text();
    if (!sizeLimit_->text().isEmpty())
        words << "--max-size=" + sizeLimit_->text();
    words << "--";
    for (const std::string& word : splitWords(command_->text().toStdString()))
        words << toQt(word);
    list_->clear();
    output_->clear();
    status_->setText(tr("Running…"));
    start_->setText(tr("&Stop"));
    process_->setWorkingDirectory(workingFolder_->text());
    process_->start(toQt(os::programBeside("clyde")), words);
}

void CaptureDialog::finish()
{
    start_->setText(tr("&Capture"));
    if (!target_.isEmpty() && QFileInfo::exists(toQt(captureIndexPath(target_.toStdString()))))
        return showCapture(target_);
    status_->setText(QDir(workingFolder_->text()).exists()
                         ? tr("Nothing was captured: the reason is below.")
                         : tr("There is no folder %1 to run it in.").arg(workingFolder_->text()));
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
