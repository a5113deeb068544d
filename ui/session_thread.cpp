#include "ui/session_thread.h"

namespace clyde::ui {

SessionThread::SessionThread() : thread_([this] { work(); }) {}

SessionThread::~SessionThread()
{
    {
        const std::lock_guard lock(mutex_);
        isClosing_ = true;
        session_.stop();
    }
    wakes_.notify_one();
    thread_.join();
}

void SessionThread::listDevices()
{
    submit(Kind::Devices,
           [this] { return [this, list = session_.devices()] { emit devicesListed(list); }; });
}

void SessionThread::plan(Launch launch)
{
    submit(Kind::Plan, [this, launch = std::move(launch)] {
        return [this, report = std::make_shared<const Report>(session_.plan(launch))] {
            emit planned(report);
        };
    });
}

void SessionThread::run(Launch launch)
{
    submit(Kind::Run, [this, launch = std::move(launch)] {
        auto report = std::make_shared<const Report>(session_.run(
            launch, {.downloadsAll = true,
                     .staysWarm = true,
                     .onProgress = [this](const Progress& progress) {
                         emit progressed(QString::fromStdString(progress.activity), progress.done);
                     }}));
        return [this, report] { emit finished(report); };
    });
}

void SessionThread::stopRun()
{
    std::unique_lock lock(mutex_);
    if (current_ == Kind::Run)
        session_.stop();
    const bool wasWaiting = waiting_.erase(Kind::Run) > 0;
    lock.unlock();
    if (wasWaiting)
        emit finished(std::make_shared<const Report>(Report{.wasStopped = true}));
}

void SessionThread::submit(Kind kind, Job job)
{
    const unsigned number = ++newest_[kind];
    const std::lock_guard lock(mutex_);
    if (kind == Kind::Run && current_ == Kind::Run)
        session_.stop();
    waiting_[kind] = [this, kind, number, job = std::move(job)] {
        QMetaObject::invokeMethod(
            this,
            [this, kind, number, deliver = job()] {
                if (newest_[kind] == number)
                    deliver();
            },
            Qt::QueuedConnection);
    };
    wakes_.notify_one();
}

void SessionThread::work()
{
    std::unique_lock lock(mutex_);
    for (;;) {
        wakes_.wait(lock, [this] { return isClosing_ || !waiting_.empty(); });
        if (isClosing_)
            return;
        auto next = waiting_.extract(waiting_.begin());
        current_ = next.key();
        session_.resume();
        lock.unlock();
        next.mapped()();
        lock.lock();
        current_.reset();
    }
}

} // namespace clyde::ui
