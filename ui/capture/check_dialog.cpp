#include "ui/capture/check_dialog.h"

#include "model/checks.h"
#include "model/hints.h"
#include "model/text.h"
#include "ui/capture/line_view.h"
#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTimer>
#include <QTreeWidget>
#include <filesystem>

namespace clyde::ui {
namespace {

constexpr int frameRole = Qt::UserRole;

QString sizesText(const QJsonValue& sizes)
{
    QStringList parts;
    for (const auto size : sizes.toArray())
        parts << QString::number(size.toInteger());
    return parts.isEmpty() ? CheckDialog::tr("automatic") : parts.join(", ");
}

QString launchText(const QJsonObject& step)
{
    QStringList parts{CheckDialog::tr("Global %1").arg(sizesText(step["global"])),
                      CheckDialog::tr("local %1").arg(sizesText(step["local"]))};
    for (const auto argument : step["arguments"].toArray())
        parts << argument.toObject()["name"].toString() + " = " +
                     argument.toObject()["spec"].toString();
    return step.isEmpty() ? QString() : parts.join("; ");
}

Finding findingIn(const QJsonObject& json, const ProgramForm& form)
{
    const auto text = [](const QJsonValue& value) { return value.toString().toStdString(); };
    const auto path = [&](const QJsonValue& file) {
        return file.isString() ? form.absolutePath(file.toString()).toStdString() : "";
    };
    const auto number = [](const QJsonValue& value) {
        return static_cast<unsigned>(value.toInt());
    };
    Finding finding{.kind = findingKindNamed(text(json["kind"])).value_or(FindingKind::Input),
                    .message = hints::forWindow(text(json["message"])),
                    .where = {path(json["file"]), number(json["line"]), number(json["column"])},
                    .severity = json["severity"] == "error" ? Severity::Error : Severity::Warning,
                    .advice = hints::forWindow(text(json["advice"])),
                    .count = static_cast<std::uint64_t>(json["count"].toInteger(1)),
                    .countIsExact = json["count_is_exact"].toBool()};
    if (const QJsonArray id = json["samples"][0]["global_id"].toArray(); !id.isEmpty())
        for (std::size_t axis = 0; axis < 3; ++axis)
            (axis == 0 ? finding.samples.emplace_back() : finding.samples[0]).globalId.at(axis) =
                static_cast<std::uint64_t>(id[static_cast<qsizetype>(axis)].toInteger());
    if (!json["launch"].isDouble() && !traitsOf(finding.kind).isOfHost)
        return finding;
    finding.launch = {text(json["kernel"]),
                      static_cast<std::uint64_t>(json["launch"].toInteger()),
                      {},
                      text(json["command"])};
    for (const auto each : json["host"].toArray()) {
        const QJsonObject frame = each.toObject();
        // Python gives code that was made from a string a name in angle brackets.
        const bool isFile = !frame["file"].toString().startsWith('<');
        finding.launch->stack.push_back({text(frame["function"]), isFile ? path(frame["file"]) : "",
                                         isFile ? number(frame["line"]) : 0,
                                         text(frame["module"])});
    }
    for (const auto each : json["related"].toArray())
        if (const QJsonObject note = each.toObject(); note.contains("host"))
            finding.related.push_back(
                {{path(note["file"]), number(note["line"])}, text(note["message"])});
    return finding;
}

} // namespace

CheckDialog::CheckDialog(QWidget* parent)
    : QDialog(parent), form_(new ProgramForm),
      checks_(form_->addField(
          tr("C&hecks"), "programChecks",
          tr("%1; or such as races, all").arg(toQt(join(namesOf(defaultChecks()), ","))))),
      sourceRoot_(form_->addFolderField(tr("Kernel &files"), "sourceRoot",
                                        tr("Beside the program; or the folder that has them"))),
      start_(makeButton("startCheck", tr("&Check"), [this] { startOrStop(); })),
      edit_(makeButton("editChecked", tr("&Edit the kernel"),
                       [this] { emit placeChosen(currentRow()->finding.where); })),
      capture_(makeButton("captureChecked", tr("&Open this launch"),
                          [this] {
                              const HostLaunch& launch = *currentRow()->finding.launch;
                              emit captureAsked(*form_, toQt(launch.kernel),
                                                static_cast<qint64>(launch.number));
                          })),
      status_(makeParagraph("checkStatus", Tone::Plain,
                            tr("Every launch and every call is checked while the program runs."))),
      list_(makeList("programFindings", tr("Findings"))),
      advice_(makeParagraph("programAdvice", Tone::Plain)), kernel_(new LineView("checkedKernel")),
      host_(new LineView("checkedHost")), poll_(new QTimer(this))
{
    setObjectName("check");
    setWindowTitle(tr("Check a program"));
    resize(1120, 690);
    capture_->setToolTip(tr("Run the program again to capture this launch, and open it"));
    auto* panes = new QSplitter(Qt::Vertical);
    panes->addWidget(makeFindingsPane());
    panes->addWidget(form_->output);
    panes->setSizes({420, 90});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(form_);
    layout->addLayout(makeRow({start_, status_, edit_, capture_}, 1));
    layout->addWidget(panes, 1);

    for (QPushButton* button : {start_, edit_, capture_})
        button->setAutoDefault(false);
    connect(form_, &ProgramForm::startAsked, start_, &QPushButton::click);
    connect(form_, &ProgramForm::ended, this, &CheckDialog::finish);
    connect(poll_, &QTimer::timeout, this, &CheckDialog::takeArrivals);
    connect(list_, &QTreeWidget::currentItemChanged, this, &CheckDialog::showCurrent);
    showCurrent();
}

QWidget* CheckDialog::makeFindingsPane()
{
    list_->setRootIsDecorated(true);
    wrapRows(*list_);
    advice_->setMargin(panelMargin);
    auto* left = new QWidget;
    QBoxLayout* column = makeColumn(*left, 0);
    column->addWidget(list_, 1);
    column->addWidget(advice_);
    auto* lines = new QSplitter(Qt::Vertical);
    lines->addWidget(kernel_);
    lines->addWidget(host_);
    auto* pane = new QSplitter;
    pane->addWidget(left);
    pane->addWidget(lines);
    pane->setSizes({440, 660});
    return pane;
}

void CheckDialog::startOrStop()
{
    if (form_->isRunning()) {
        start_->setText(tr("&Kill"));
        return form_->stop();
    }
    list_->clear();
    rows_.clear();
    QFile::remove(arrivals_.filePath("findings"));
    arrivalsRead_ = 0;
    status_->setText(tr("Running…"));
    start_->setText(tr("&Stop"));
    poll_->start(100);
    form_->start({"check", "--json", "--json-lines=" + arrivals_.filePath("findings")},
                 {{"--check", checks_}, {"--source-root", sourceRoot_}});
}

void CheckDialog::takeArrivals()
{
    QFile file(arrivals_.filePath("findings"));
    if (!file.open(QIODevice::ReadOnly) || !file.seek(arrivalsRead_))
        return;
    for (QByteArray line = file.readLine(); line.endsWith('\n'); line = file.readLine()) {
        arrivalsRead_ += line.size();
        const QJsonObject finding = QJsonDocument::fromJson(line).object();
        addRow(finding, finding["in"].toObject());
        status_->setText(tr("Running… %1 so far.").arg(toQt(counted(rows_.size(), "finding"))));
    }
    if (list_->currentItem() == nullptr)
        list_->setCurrentItem(list_->topLevelItem(0));
}

/// The report has the same findings in the same order, with their whole counts.
void CheckDialog::finish()
{
    poll_->stop();
    start_->setText(tr("&Check"));
    const QJsonObject report = QJsonDocument::fromJson(form_->takeReport()).object();
    if (report.isEmpty())
        return status_->setText(form_->problem().isEmpty() ? tr("It ended without a report.")
                                                           : form_->problem());
    const auto chosen = currentRow() != nullptr ? static_cast<int>(currentRow() - rows_.data()) : 0;
    list_->clear();
    rows_.clear();
    for (const auto finding : report["findings"].toArray())
        addRow(finding.toObject(),
               report["steps"][finding.toObject()["step"].toInt() - 1].toObject());
    for (const auto each : report["unchecked"].toArray()) {
        QJsonObject note = each.toObject();
        note["message"] = tr("Not checked: %1").arg(note["reason"].toString());
        addRow(note, {});
        list_->topLevelItem(list_->topLevelItemCount() - 1)->setIcon(0, iconFor(Symbol::Note));
    }
    list_->setCurrentItem(list_->topLevelItem(chosen));
    status_->setText(report["summary"].toString(tr("It could not run.")).simplified());
}

void CheckDialog::addRow(const QJsonObject& json, const QJsonObject& step)
{
    Finding& finding = rows_.emplace_back(Row{findingIn(json, *form_), launchText(step)}).finding;
    finding.dimensions =
        static_cast<unsigned>(std::max<qsizetype>(step["global"].toArray().size(), 1));
    QString text = toQt(headline(finding));
    if (finding.launch && !traitsOf(finding.kind).isOfHost)
        text =
            tr("%1, launch %2: %3")
                .arg(toQt(finding.launch->kernel), QString::number(finding.launch->number), text);
    auto* item = new QTreeWidgetItem(list_, {text});
    item->setIcon(0,
                  iconFor(finding.severity == Severity::Error ? Symbol::Error : Symbol::Warning));
    for (std::size_t i = 0; finding.launch && i < finding.launch->stack.size(); ++i) {
        HostFrame frame = finding.launch->stack[i];
        frame.file = std::filesystem::path(frame.file).filename();
        frame.module = std::filesystem::path(frame.module).filename();
        (new QTreeWidgetItem(item, {toQt(frameText(frame))}))
            ->setData(0, frameRole, static_cast<uint>(i));
    }
}

const CheckDialog::Row* CheckDialog::currentRow() const
{
    QTreeWidgetItem* item = list_->currentItem();
    const int row = list_->indexOfTopLevelItem(
        item != nullptr && item->parent() != nullptr ? item->parent() : item);
    return row >= 0 && row < std::ssize(rows_) ? &rows_[static_cast<std::size_t>(row)] : nullptr;
}

void CheckDialog::showCurrent()
{
    const Row row = currentRow() != nullptr ? *currentRow() : Row();
    const std::optional<HostLaunch>& launch = row.finding.launch;
    const HostFrame* frame = launch ? usersFrameIn(launch->stack) : nullptr;
    if (launch && list_->currentItem()->parent() != nullptr)
        frame = &launch->stack.at(list_->currentItem()->data(0, frameRole).toUInt());
    // A mistake of the host's has no kernel line, and may have a second call.
    const bool isOfHost = traitsOf(row.finding.kind).isOfHost;
    LineView& call = isOfHost ? *kernel_ : *host_;
    if (frame != nullptr && frame->line != 0)
        call.showLine(tr("Host"), {frame->file, frame->line});
    else
        call.showLine(
            launch ? tr("Host: no line is known. Build the program with -g.") : tr("Host"), {});
    if (!isOfHost)
        kernel_->showLine(tr("Kernel"), row.finding.where);
    else if (!row.finding.related.empty())
        host_->showLine(tr("Note: %1").arg(toQt(row.finding.related[0].message)),
                        row.finding.related[0].where);
    host_->setVisible(!isOfHost || !row.finding.related.empty());
    advice_->setText((row.launch + "\n" + toQt(row.finding.advice)).trimmed());
    edit_->setEnabled(!row.finding.where.file.empty() && !isOfHost);
    capture_->setEnabled(launch && !launch->command.empty());
}

} // namespace clyde::ui
