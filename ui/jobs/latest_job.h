#pragma once

#include <QCoreApplication>
#include <QThreadPool>
#include <atomic>
#include <memory>

namespace clyde::ui {

/// Work on a large buffer, off the window's thread. Only the newest job's result is delivered, and
/// none once this object is gone.
class LatestJob {
public:
    LatestJob() = default;
    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;
    ~LatestJob() { ++*newest_; }

    bool isBusy() const { return isBusy_; }

    /// `elements` tells whether the work is so little that waiting for it is quicker.
    template <typename Work, typename Deliver>
    void start(std::uint64_t elements, Work work, Deliver deliver)
    {
        const unsigned number = ++*newest_;
        isBusy_ = elements >= 100'000;
        if (!isBusy_)
            return deliver(work());
        pool().start([=, this, newest = newest_] {
            if (*newest != number)
                return;
            QMetaObject::invokeMethod(
                QCoreApplication::instance(),
                [=, this, result = work()] {
                    if (*newest != number)
                        return;
                    isBusy_ = false;
                    deliver(result);
                },
                Qt::QueuedConnection);
        });
    }

private:
    /// Not the global one, on which Qt's painting waits.
    static QThreadPool& pool()
    {
        static QThreadPool own;
        return own;
    }

    std::shared_ptr<std::atomic<unsigned>> newest_ = std::make_shared<std::atomic<unsigned>>();
    bool isBusy_ = false;
};

} // namespace clyde::ui
