#pragma once

#include "run/launcher.h"
#include "run/prepared_launch.h"

namespace clyde {

/// `checks` are those that ran.
Finding crashFinding(const Plan& plan, std::size_t step, const std::string& cause,
                     const Checks& checks);

/// What is done once a checked kernel has crashed: it may be the user's fault, or the checks'.
class CrashRetreat {
public:
    /// Runs the user's own text, to tell which.
    CrashRetreat(PreparedLaunch& prepared, Launcher& launcher, const Attempt& attempt,
                 std::size_t step, const std::string& cause);

    /// Moves to a program that is not optimised, in which the checks may find the cause. False if
    /// that is no use, or has been tried.
    bool retreat(Attempt& attempt);
    /// Adds the crash to the report, after all that the checks have found.
    void report(bool ranUnoptimised) const;

private:
    PreparedLaunch& prepared_;
    Finding finding_;
    bool isUsers_ = true;
    bool isExplained_ = false;
};

} // namespace clyde
