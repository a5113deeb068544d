#pragma once

#include <QLockFile>
#include <QThreadPool>
#include <map>

class QTimer;

namespace clyde::ui {

class EditorTabs;
class SourceEditor;

/// Keeps a copy of each unsaved text on the disk, at most a second old. Each window has a folder
/// and a lock, so a folder whose lock is stale was left by a window that did not end by itself.
class RecoveryStore : public QObject {
    Q_OBJECT

public:
    explicit RecoveryStore(EditorTabs& tabs);
    /// The user has answered for each unsaved text by now, so the copies go.
    ~RecoveryStore() override;

    /// Opens what dead windows have left, as unsaved changes. Returns those files.
    std::vector<std::string> recover();

signals:
    /// Comes from the writing thread.
    void failed(const QString& problem);

private:
    void watch(SourceEditor& editor);
    void writeChanged();
    void forget(const SourceEditor& editor);
    bool recoverFile(const QString& file, std::vector<std::string>& recovered);

    struct Copy {
        QString file;
        bool isOutdated = false;
    };

    EditorTabs& tabs_;
    QString folder_;
    QLockFile lock_;
    QTimer* timer_;
    std::map<const SourceEditor*, Copy> copies_;
    unsigned lastNumber_ = 0;
    /// One thread, so that writing and removing keep their order.
    QThreadPool writer_;
};

} // namespace clyde::ui
