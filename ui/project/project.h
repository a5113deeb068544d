#pragma once

#include "ui/jobs/latest_job.h"
#include "ui/launch/launch_store.h"
#include "ui/style/icons.h"

#include <QFileSystemWatcher>

class QTimer;

namespace clyde::ui {

enum class FileKind { Kernel, Header, Launch };

/// By its ending; nothing for a file of any other kind.
std::optional<FileKind> kindOfFile(const QString& path);
Symbol symbolOf(FileKind kind);

struct ProjectFile {
    QString path;
    /// From the project's folder.
    QString name;
    FileKind kind = FileKind::Kernel;

    bool operator==(const ProjectFile&) const = default;
};

/// The kernels, headers and launch files of the folder that was opened, and of all below it. Until
/// one is, they are those beside the current kernel.
class Project : public QObject {
    Q_OBJECT

public:
    static constexpr int mostFiles = 5000;

    struct Listing {
        std::vector<ProjectFile> files;
        std::vector<LaunchSummary> launches;
        QStringList folders;
        bool isWhole = true;
    };

    Project();

    void open(const QString& folder);
    void close();
    void followSource(const std::string& source);

    bool isOpen() const { return isOpen_; }
    const QString& folder() const { return folder_; }
    const Listing& listing() const { return listing_; }

signals:
    void listed();
    void opened();

private:
    void scan();

    QString folder_;
    QString source_;
    bool isOpen_ = false;
    Listing listing_;
    /// Made at the first listing, which does not hold up the window's start.
    std::unique_ptr<QFileSystemWatcher> watcher_;
    QTimer* pause_;
    LatestJob job_;
};

} // namespace clyde::ui
