#include "ui/jobs/job_thread.h"

namespace clyde::ui {

JobThread::JobThread(std::function<void()> stop, std::function<void()> resume)
    : stop_(std::move(stop)), resume_(std::move(resume)), thread_([this] { work(); })
{
}

JobThread::~JobThread()
{
    {
        const std::lock_guard lock(mutex_);
        isClosing_ = true;
        stop_();
    }
    wakes_.notify_one();
    thread_.join();
}

void JobThread::submit(int kind, Job job)
{
    const unsigned number = ++newest_[kind];
    const std::lock_guard lock(mutex_);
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

bool JobThread::cancel(int kind)
{
    const std::lock_guard lock(mutex_);
    if (current_ == kind)
        stop_();
    return waiting_.erase(kind) > 0;
}

void JobThread::work()
{
    std::unique_lock lock(mutex_);
    for (;;) {
        wakes_.wait(lock, [this] { return isClosing_ || !waiting_.empty(); });
        if (isClosing_)
            return;
        auto next = waiting_.extract(waiting_.begin());
        current_ = next.key();
        resume_();
        lock.unlock();
        next.mapped()();
        lock.lock();
        current_.reset();
    }
}

} // namespace clyde::ui
