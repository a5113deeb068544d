#include "ui/capture/program_form.h"

#include "model/text.h"
#include "os/system.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QTimer>

namespace clyde::ui {

ProgramForm::ProgramForm()
    : output(makeTextPage("programOutput", tr("What the program prints"),
                          tr("What the program prints"))),
      form_(new QFormLayout(this)),
      command_(add(tr("&Program and arguments"), "command", "./simulate --steps 10",
                   [this] {
                       const QString path = QFileDialog::getOpenFileName(this);
                       return path.isEmpty() ? path : toQt(shellLine({path.toStdString()})) + " ";
                   })),
      workingFolder_(addFolderField(tr("&Run it in"), "workingFolder", QDir::currentPath())),
      process_(new QProcess(this))
{
    form_->setContentsMargins({});
    output->setMaximumBlockCount(5000);
    connect(command_, &QLineEdit::returnPressed, this, &ProgramForm::startAsked);
    process_->setStandardInputFile(QProcess::nullDevice());
    connect(process_, &QProcess::readyReadStandardError, this,
            [this] { append(process_->readAllStandardError()); });
    connect(process_, &QProcess::readyReadStandardOutput, this, [this] {
        if (!process_->arguments().contains("--json") ||
            process_->arguments().indexOf("--json") > process_->arguments().indexOf("--"))
            append(process_->readAllStandardOutput());
    });
    connect(process_, &QProcess::stateChanged, this, [this](QProcess::ProcessState state) {
        // Queued, so that its last words have been read.
        if (state == QProcess::NotRunning)
            QTimer::singleShot(0, this, &ProgramForm::ended);
    });
}

ProgramForm::~ProgramForm()
{
    process_->disconnect(this);
    for (int turn = 0; turn < 2 && isRunning(); ++turn) {
        stop();
        process_->waitForFinished(2000);
    }
}

QLineEdit* ProgramForm::add(const QString& title, const QString& name, const QString& placeholder,
                            const std::function<QString()>& browse)
{
    auto* field = new QLineEdit(openSettings().value("capture/" + name).toString());
    field->setObjectName(name);
    field->setPlaceholderText(placeholder);
    auto* label = new QLabel(title);
    label->setBuddy(field);
    auto* row = new QHBoxLayout;
    row->addWidget(field);
    if (browse) {
        QPushButton* button = makeButton("browse", tr("Browse…"), [=] {
            if (const QString chosen = browse(); !chosen.isEmpty())
                field->setText(chosen);
        });
        button->setAutoDefault(false);
        row->addWidget(button);
    }
    form_->addRow(label, row);
    return field;
}

QLineEdit* ProgramForm::addField(const QString& title, const QString& name,
                                 const QString& placeholder)
{
    return add(title, name, placeholder, {});
}

QLineEdit* ProgramForm::addFolderField(const QString& title, const QString& name,
                                       const QString& placeholder)
{
    return add(title, name, placeholder,
               [this] { return QFileDialog::getExistingDirectory(this); });
}

void ProgramForm::takeProgramOf(const ProgramForm& other)
{
    command_->setText(other.command_->text());
    workingFolder_->setText(other.workingFolder_->text());
}

void ProgramForm::append(const QByteArray& bytes) const
{
    output->moveCursor(QTextCursor::End);
    output->insertPlainText(QString::fromUtf8(bytes.right(1 << 16)));
}

void ProgramForm::start(QStringList words,
                        std::initializer_list<std::pair<const char*, QLineEdit*>> flags)
{
    for (const QLineEdit* field : {command_, workingFolder_})
        openSettings().setValue("capture/" + field->objectName(), field->text());
    for (const auto& [flag, field] : flags) {
        openSettings().setValue("capture/" + field->objectName(), field->text());
        if (!field->text().isEmpty())
            words << flag + ("=" + field->text());
    }
    words << "--";
    for (const std::string& word : splitWords(command_->text().toStdString()))
        words << toQt(word);
    output->clear();
    process_->setWorkingDirectory(workingFolder_->text());
    process_->start(toQt(os::programBeside("clyde")), words);
}

void ProgramForm::stop()
{
    process_->terminate();
}

bool ProgramForm::isRunning() const
{
    return process_->state() != QProcess::NotRunning;
}

QString ProgramForm::absolutePath(const QString& path) const
{
    return QDir(workingFolder_->text()).absoluteFilePath(path);
}

QString ProgramForm::problem() const
{
    return QDir(workingFolder_->text()).exists()
               ? QString()
               : tr("There is no folder %1 to run it in.").arg(workingFolder_->text());
}

QByteArray ProgramForm::takeReport()
{
    return process_->isOpen() ? process_->readAllStandardOutput() : QByteArray();
}

} // namespace clyde::ui
