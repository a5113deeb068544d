#include "ui/project/project.h"

#include "ui/style/widgets.h"

#include <QDir>
#include <QTimer>

namespace clyde::ui {
namespace {

Project::Listing listingOf(const std::string& folder, bool goesDown)
{
    Project::Listing listing{listProject(folder, goesDown)};
    for (const auto& [file, launch] : launchesAmong(listing.files, {}))
        listing.launches.push_back(summaryOf(launch, file));
    return listing;
}

} // namespace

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
        UINT64_MAX,
        [folder = folder_.toStdString(), goesDown = isOpen_] {
            return listingOf(folder, goesDown);
        },
        [this](const Listing& listing) {
            if (!watcher_ || listing.folders != listing_.folders) {
                watcher_ = std::make_unique<QFileSystemWatcher>();
                for (const std::string& folder : listing.folders)
                    watcher_->addPath(toQt(folder));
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
