#include "ui/project/project.h"

#include "data/launches/launch_file.h"
#include "ui/style/widgets.h"

#include <QDir>
#include <QTimer>

namespace clyde::ui {
namespace {

/// Nearer files first, so that the limit costs the deepest ones.
Project::Listing listingOf(const QDir& root, bool goesDown)
{
    constexpr int mostFolders = 2000;
    Project::Listing listing{.folders = {root.path()}};
    for (qsizetype next = 0; next < listing.folders.size(); ++next) {
        const QDir::Filters wanted =
            QDir::Files | QDir::NoDotAndDotDot | (goesDown ? QDir::Dirs : QDir::Files);
        for (const QFileInfo& entry : QDir(listing.folders[next]).entryInfoList(wanted)) {
            const std::optional<FileKind> kind = kindOfFile(entry.fileName());
            const std::string path = entry.filePath().toStdString();
            // A link to a folder may lead in a circle.
            if (entry.isDir() ? entry.isSymLink()
                              : !kind || (kind == FileKind::Launch && !looksLikeLaunchFile(path)))
                continue;
            if (entry.isDir() ? listing.folders.size() == mostFolders
                              : listing.files.size() == Project::mostFiles)
                listing.isWhole = false;
            else if (entry.isDir())
                listing.folders << entry.filePath();
            else
                listing.files.push_back({entry.canonicalFilePath(),
                                         root.relativeFilePath(entry.filePath()), kind.value()});
        }
    }
    for (const ProjectFile& file : listing.files)
        if (const auto launch = file.kind == FileKind::Launch
                                    ? summariseLaunchFile(file.path.toStdString())
                                    : std::nullopt)
            listing.launches.push_back(*launch);
    return listing;
}

} // namespace

std::optional<FileKind> kindOfFile(const QString& path)
{
    const QString ending = QFileInfo(path).suffix().toLower();
    if (ending == "cl" || ending == "ocl")
        return FileKind::Kernel;
    if (QStringList{"h", "clh", "hcl", "inc"}.contains(ending))
        return FileKind::Header;
    return isLaunchFileName(path.toStdString()) ? std::optional(FileKind::Launch) : std::nullopt;
}

Symbol symbolOf(FileKind kind)
{
    return std::array{Symbol::Kernel, Symbol::Header, Symbol::Launch}.at(
        static_cast<std::size_t>(kind));
}

Project::Project() : pause_(new QTimer(this))
{
    pause_->setSingleShot(true);
    pause_->setInterval(150);
    connect(pause_, &QTimer::timeout, this, &Project::scan);
}

void Project::open(const QString& folder)
{
    isOpen_ = true;
    folder_ = QFileInfo(folder).canonicalFilePath();
    scan();
    emit opened();
}

void Project::close()
{
    isOpen_ = false;
    folder_.clear();
    followSource(source_.toStdString());
}

void Project::followSource(const std::string& source)
{
    source_ = toQt(source);
    if (const QString own = QFileInfo(source_).path();
        !isOpen_ && !source.empty() && std::exchange(folder_, own) != own)
        pause_->start();
}

void Project::scan()
{
    job_.start(
        UINT64_MAX, [folder = folder_, goesDown = isOpen_] { return listingOf(folder, goesDown); },
        [this](const Listing& listing) {
            if (!watcher_ || listing.folders != listing_.folders) {
                watcher_ = std::make_unique<QFileSystemWatcher>(listing.folders);
                connect(watcher_.get(), &QFileSystemWatcher::directoryChanged, pause_, [this] {
                    if (!pause_->isActive())
                        pause_->start();
                });
            }
            listing_ = listing;
            emit listed();
        });
}

} // namespace clyde::ui
