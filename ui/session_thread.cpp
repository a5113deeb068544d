#include "ui/session_thread.h"

namespace clyde::ui {

void SessionThread::listDevices()
{
    jobs_.submit(Listing, [this] {
        return [this, list = session_.devices()] { emit devicesListed(list); };
    });
}

void SessionThread::listDevicesInFull()
{
    jobs_.submit(ListingInFull, [this] {
        return [this, list = session_.devicesInFull()] { emit devicesListedInFull(list); };
    });
}

void SessionThread::plan(Launch launch)
{
    jobs_.submit(Planning, [this, launch = std::move(launch)] {
        return [this, report = std::make_shared<const Report>(session_.plan(launch))] {
            emit planned(report);
        };
    });
}

void SessionThread::start(Work work)
{
    jobs_.cancel(Working);
    jobs_.submit(Working, [this, work = std::move(work)] {
        const auto tell = [this](const Progress& progress) {
            emit progressed(QString::fromStdString(progress.activity), progress.done);
        };
        auto report = std::make_shared<const Report>(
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
