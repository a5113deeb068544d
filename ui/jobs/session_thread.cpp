#include "ui/jobs/session_thread.h"

#include "model/hints.h"
#include "tasks/doctor.h"

namespace clyde::ui {

SharedReport sharedForWindow(Report report)
{
    hints::rewordForWindow(report.findings);
    return std::make_shared<const Report>(std::move(report));
}

DeviceList SessionThread::listAll(DeviceList (Session::*list)(const std::string&))
{
    DeviceList all;
    for (const std::string& host : std::vector(hosts_)) {
        const DeviceList own = (session_.*list)(host);
        all.devices.insert(all.devices.end(), own.devices.begin(), own.devices.end());
        all.problems.insert(all.problems.end(), own.problems.begin(), own.problems.end());
        if (!host.empty() && own.devices.empty())
            std::erase(hosts_, host);
    }
    hints::rewordForWindow(all.problems);
    return all;
}

void SessionThread::listDevices(const std::string& host)
{
    jobs_.submit(Listing, [this, host] {
        if (std::ranges::find(hosts_, host) == hosts_.end())
            hosts_.push_back(host);
        return [this, host, list = listAll(&Session::devices)] { emit devicesListed(list, host); };
    });
}

void SessionThread::listDevicesInFull()
{
    jobs_.submit(ListingInFull, [this] {
        return [this, list = listAll(&Session::devicesInFull)] { emit devicesListedInFull(list); };
    });
}

void SessionThread::diagnoseDrivers()
{
    jobs_.submit(Diagnosing, [this] {
        return [this, text = clyde::diagnoseDrivers(session_).text()] {
            emit driversDiagnosed(QString::fromStdString(text));
        };
    });
}

void SessionThread::plan(Launch launch)
{
    jobs_.submit(Planning, [this, launch = std::move(launch)] {
        return [this, report = sharedForWindow(session_.plan(launch))] { emit planned(report); };
    });
}

void SessionThread::start(Work work)
{
    jobs_.cancel(Working);
    jobs_.submit(Working, [this, work = std::move(work)] {
        const auto tell = [this](const Progress& progress) {
            emit progressed(QString::fromStdString(progress.activity), progress.done);
            if (progress.tuning)
                emit tunedSoFar(progress.tuning);
        };
        auto report = sharedForWindow(
            work(session_, {.downloadsAll = true, .staysWarm = true, .onProgress = tell}));
        return [this, report] { emit finished(report); };
    });
}

void SessionThread::stopWork()
{
    if (jobs_.cancel(Working))
        emit finished(std::make_shared<const Report>(Report{.wasStopped = true}));
}

} // namespace clyde::ui
