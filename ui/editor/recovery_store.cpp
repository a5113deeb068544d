#include "ui/editor/recovery_store.h"

#include "os/files.h"
#include "ui/editor/editor_tabs.h"
#include "ui/editor/source_editor.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTimer>
#include <QUuid>

namespace clyde::ui {
namespace {

constexpr int recoveryFormat = 1;

} // namespace

RecoveryStore::RecoveryStore(EditorTabs& tabs)
    : tabs_(tabs), folder_(dataFolder("unsaved/" + QUuid::createUuid().toString(QUuid::Id128))),
      lock_(folder_ + ".lock"), timer_(new QTimer(this))
{
    writer_.setMaxThreadCount(1);
    timer_->setSingleShot(true);
    connect(timer_, &QTimer::timeout, this, &RecoveryStore::writeChanged);
    connect(&tabs, &EditorTabs::editorAdded, this, &RecoveryStore::watch);
    connect(&tabs, &EditorTabs::editorClosed, this, [this](const SourceEditor& editor) {
        forget(editor);
        copies_.erase(&editor);
    });
}

RecoveryStore::~RecoveryStore()
{
    writer_.waitForDone();
    QDir(folder_).removeRecursively();
}

void RecoveryStore::watch(SourceEditor& editor)
{
    copies_[&editor].file = QString("%1/%2.json").arg(folder_).arg(++lastNumber_);
    connect(&editor, &QsciScintilla::textChanged, this, [this, &editor] {
        copies_.at(&editor).isOutdated = true;
        if (!timer_->isActive())
            timer_->start(1000);
    });
    connect(&editor, &QsciScintilla::modificationChanged, this, [this, &editor](bool isModified) {
        if (!isModified)
            forget(editor);
    });
}

void RecoveryStore::forget(const SourceEditor& editor)
{
    writer_.start([file = copies_.at(&editor).file] { QFile::remove(file); });
}

void RecoveryStore::writeChanged()
{
    for (auto& [editor, copy] : copies_) {
        if (!std::exchange(copy.isOutdated, false) || !editor->isModified())
            continue;
        writer_.start([this, file = copy.file, path = editor->path(), text = editor->utf8(),
                       digest = editor->diskDigest()] {
            const QJsonObject contents{{"format", recoveryFormat},
                                       {"path", toQt(path)},
                                       {"disk_sha1", QString(digest)},
                                       {"text", toQt(text)}};
            // The lock first, or another window would take the folder for a dead one's.
            QDir().mkpath(QFileInfo(folder_).path());
            if (!lock_.isLocked())
                lock_.tryLock();
            QDir().mkpath(folder_);
            try {
                os::writeFile(file.toStdString(), QJsonDocument(contents).toJson().toStdString());
            } catch (const Refusal& refusal) {
                emit failed(tr("Unsaved text would not survive a crash. %1").arg(refusal.what()));
            }
        });
    }
}

/// False if the file must stay: it is of a later format, or a newer text of its source is open.
bool RecoveryStore::recoverFile(const QString& file, std::vector<std::string>& recovered)
{
    QFile stored(file);
    const QJsonObject contents = stored.open(QFile::ReadOnly)
                                     ? QJsonDocument::fromJson(stored.readAll()).object()
                                     : QJsonObject();
    const std::string path = contents["path"].toString().toStdString();
    if (contents["format"].toInt() != recoveryFormat ||
        std::ranges::find(recovered, path) != recovered.end())
        return false;
    tabs_.openEvenIfMissing(path).recover(contents["text"].toString().toStdString(),
                                          contents["disk_sha1"].toString().toLatin1());
    recovered.push_back(path);
    return true;
}

std::vector<std::string> RecoveryStore::recover()
{
    std::vector<std::string> recovered;
    for (const QFileInfo& folder :
         QDir(dataFolder("unsaved")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        QLockFile lock(folder.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (!lock.tryLock())
            continue;
        for (const QFileInfo& file : QDir(folder.filePath()).entryInfoList({"*.json"})) {
            // Moved, not copied, so that another crash now loses nothing either.
            if (!recoverFile(file.filePath(), recovered))
                continue;
            if (!lock_.isLocked())
                lock_.tryLock();
            QDir().mkpath(folder_);
            QFile::rename(file.filePath(), copies_.at(tabs_.current()).file);
        }
        QDir().rmdir(folder.filePath());
    }
    return recovered;
}

} // namespace clyde::ui
