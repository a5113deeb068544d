#pragma once

#include "session/session.h"

#include <QObject>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace clyde::ui {

using SharedReport = std::shared_ptr<const Report>;

/// Makes the session's calls on a thread of its own, so that the window never waits for a helper.
/// A request replaces the waiting one of its kind, and the result of a replaced one is dropped.
class SessionThread : public QObject {
    Q_OBJECT
public:
    SessionThread();
    ~SessionThread() override;

    void listDevices();
    void plan(Launch launch);
    /// Ends a run in progress first.
    void run(Launch launch);
    void stopRun();

signals:
    void devicesListed(const clyde::DeviceList& list);
    void planned(const clyde::ui::SharedReport& report);
    void finished(const clyde::ui::SharedReport& report);
    /// Comes from the session's thread.
    void progressed(const QString& activity, double done);

private:
    /// In the order in which waiting ones are taken.
    enum class Kind { Devices, Run, Plan };
    /// Works on the thread, and returns what is then to be done on the window's.
    using Job = std::function<std::function<void()>()>;

    void submit(Kind kind, Job job);
    void work();

    Session session_;
    /// Only the window's thread uses this.
    std::map<Kind, unsigned> newest_;

    /// Guards the three members below it.
    std::mutex mutex_;
    std::map<Kind, std::function<void()>> waiting_;
    std::optional<Kind> current_;
    bool isClosing_ = false;
    std::condition_variable wakes_;
    std::thread thread_;
};

} // namespace clyde::ui
