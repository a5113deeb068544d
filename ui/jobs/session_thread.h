#pragma once

#include "tasks/session.h"
#include "ui/jobs/job_thread.h"

namespace clyde::ui {

using SharedReport = std::shared_ptr<const Report>;

/// With advice that names the window's fields, and not flags.
SharedReport sharedForWindow(Report report);

/// Makes the session's calls on a thread of its own, so that the window never waits for a helper.
class SessionThread : public QObject {
    Q_OBJECT

public:
    /// What is done with the launch: a run, a profile, a trace.
    using Work = std::function<Report(Session&, const RunOptions&)>;

    /// Also those of `host`, if it is not empty, and of each host that has answered before.
    void listDevices(const std::string& host = {});
    void listDevicesInFull();
    void diagnoseDrivers();
    void plan(Launch launch);
    /// Ends the work in progress first.
    void start(Work work);
    void stopWork();
    /// For a part of a simulation, which goes before other work. The job may use `session`.
    void play(JobThread::Job job) { jobs_.submit(Playing, std::move(job)); }
    void stopPlaying() { jobs_.cancel(Playing); }
    Session& session() { return session_; }

signals:
    void devicesListed(const clyde::DeviceList& list, const std::string& host);
    void devicesListedInFull(const clyde::DeviceList& list);
    void driversDiagnosed(const QString& text);
    void planned(const clyde::ui::SharedReport& report);
    void finished(const clyde::ui::SharedReport& report);
    // These come from the session's thread.
    void progressed(const QString& activity, double done);
    void tunedSoFar(const std::shared_ptr<const clyde::Tuning>& tuning);

private:
    enum Kind { Listing, Playing, Working, Planning, ListingInFull, Diagnosing };

    DeviceList listAll(DeviceList (Session::*list)(const std::string&));

    Session session_;
    /// Only the session's thread uses this.
    std::vector<std::string> hosts_{""};
    JobThread jobs_{[this] { session_.stop(); }, [this] { session_.resume(); }};
};

} // namespace clyde::ui
