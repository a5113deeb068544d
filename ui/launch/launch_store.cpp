#include "ui/launch/launch_store.h"

#include "data/launches/launch_file.h"
#include "model/text.h"
#include "os/files.h"
#include "ui/editor/editor_tabs.h"
#include "ui/style/settings.h"
#include "ui/style/widgets.h"

#include <QCryptographicHash>
#include <QDir>

namespace clyde::ui {
namespace {

QString storeOf(const std::string& source)
{
    return dataFolder(
        "launches/" +
        QCryptographicHash::hash(QByteArrayView(source), QCryptographicHash::Sha1).toHex());
}

QString storedFile(const std::string& source, const std::string& kernel)
{
    return storeOf(source) + "/" + toQt(fingerprint(kernel)) + ".toml";
}

std::optional<Launch> launchIn(const std::string& file)
{
    try {
        Launch launch = readLaunchFile(file).launch;
        launch.source = canonicalPath(launch.source);
        return launch;
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// Version 1 kept one launch for each source, also if that was only a copy of the file beside it.
bool isCopyOfLaunchBeside(const Launch& launch)
{
    const std::string file = std::filesystem::path(launch.source).replace_extension(".toml");
    const std::optional<Launch> beside = launchIn(file);
    return beside && launchFileText(*beside, file) == launchFileText(launch, file);
}

} // namespace

LaunchSummary summaryOf(const Launch& launch, const std::string& file)
{
    return {file, launch.source, mapped(launch.steps, &Step::kernel)};
}

std::optional<LaunchSummary> summariseLaunchFile(const std::string& file)
{
    const std::optional<Launch> launch = launchIn(file);
    return launch ? std::optional(summaryOf(*launch, canonicalPath(file))) : std::nullopt;
}

std::vector<LaunchSummary> launchFilesBeside(const std::string& source)
{
    std::vector<LaunchSummary> all;
    for (const QFileInfo& file :
         QFileInfo(toQt(source)).dir().entryInfoList({"*.toml"}, QDir::Files))
        if (auto summary = summariseLaunchFile(file.filePath().toStdString()))
            all.push_back(std::move(*summary));
    return all;
}

RememberedLaunches recallLaunches(const std::string& source)
{
    const QFileInfo single(storeOf(source) + ".toml");
    RememberedLaunches found;
    for (const QFileInfo& file :
         QFileInfoList{single} +
             QDir(storeOf(source))
                 .entryInfoList({"*.toml"}, QDir::Files, QDir::Time | QDir::Reversed)) {
        std::optional<Launch> launch = launchIn(file.filePath().toStdString());
        if (!launch || launch->source != source ||
            (file == single && isCopyOfLaunchBeside(*launch)))
            continue;
        launch->followsSource = true;
        found.newest = launch->steps.empty() ? "" : launch->steps[0].kernel;
        found.time = file.lastModified();
        found.launches[found.newest] = std::move(*launch);
    }
    return found;
}

void rememberLaunch(const Launch& launch)
{
    const std::string file = storedFile(launch.source, launch.steps.at(0).kernel).toStdString();
    os::makeFolder(storeOf(launch.source).toStdString());
    os::writeFileUnsynced(file, launchFileText(launch, file));
}

void forgetLaunch(const std::string& source, const std::string& kernel)
{
    QFile::remove(storedFile(source, kernel));
    const QString single = storeOf(source) + ".toml";
    if (const auto old = summariseLaunchFile(single.toStdString());
        old && !old->kernels.empty() && old->kernels[0] == kernel)
        QFile::remove(single);
}

} // namespace clyde::ui
