#pragma once

#include <QObject>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

namespace clyde::ui {

/// Does jobs one after another, off the window's thread. A job replaces the waiting one of its
/// kind, and the result of a replaced one is dropped. The lowest kind goes first.
class JobThread : public QObject {
public:
    /// Works on the thread, and returns what is then to be done on the window's.
    using Job = std::function<std::function<void()>()>;

    /// `stop` ends the job in progress, from any thread; `resume` comes before each job.
    JobThread(std::function<void()> stop, std::function<void()> resume);
    ~JobThread() override;

    void submit(int kind, Job job);
    /// Stops the job of this kind that is in progress. True if one was waiting, and is now gone.
    bool cancel(int kind);

private:
    void work();

    std::function<void()> stop_;
    std::function<void()> resume_;
    /// Only the window's thread uses this.
    std::map<int, unsigned> newest_;
    /// Guards the three members below it.
    std::mutex mutex_;
    std::map<int, std::function<void()>> waiting_;
    std::optional<int> current_;
    bool isClosing_ = false;
    std::condition_variable wakes_;
    std::thread thread_;
};

} // namespace clyde::ui
