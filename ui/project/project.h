#pragma once

#include "language/project_files.h"
#include "ui/jobs/latest_job.h"
#include "ui/launch/launch_store.h"
#include "ui/style/icons.h"

#include <QFileSystemWatcher>

class QTimer;

namespace clyde::ui {

Symbol symbolOf(FileKind kind);

/// The kernels, headers and launch files of the folder that was opened, and of all below it. Until
/// one is, they are those beside the current kernel.
class Project : public QObject {
    Q_OBJECT

public:
    struct Listing : ProjectFiles {
        std::vector<LaunchSummary> launches;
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
