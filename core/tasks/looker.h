#pragma once

#include "run/launcher.h"
#include "run/prepared_launch.h"
#include "tasks/looks.h"

namespace clyde {

/// Builds and launches the extra runs of `lookInto`.
class Looker {
public:
    using Look = protocol::Rewrite::Look;

    Looker(PreparedLaunch& prepared, const Questions& questions);

    std::size_t askedStep() const;
    /// With its file spelt as the front end spells it.
    Location inSources(Location where) const;
    /// Those of the run so far, as the report will have them; the silenced ones too.
    std::vector<Finding> settledFindings() const;

    /// Builds the program for one kind of look, and reports it if that or `work` fails.
    void look(Look kind, const Probe& probe, const std::string& what,
              const std::function<void(const BuiltProgram&)>& work);
    /// `words` is the size of the results.
    WorkerClient::KernelResult run(const BuiltProgram& program, std::size_t step,
                                   const protocol::Asked& asked, std::uint64_t words);
    /// From the start, and asks nothing of the steps before `last`.
    WorkerClient::KernelResult runUpTo(const BuiltProgram& program, std::size_t last,
                                       const protocol::Asked& asked, std::uint64_t words);

    PreparedLaunch& prepared;
    const Questions& questions;
    const Plan& plan;
    Report& report;
    Launcher launcher;

private:
    bool meetsHang(Look kind) const;
};

/// `asked`, with this element of a parameter or a `__local` variable watched.
protocol::Asked watching(const protocol::Asked& asked, const std::string& object,
                         const Touch& touch);

void addTraces(Looker& looker, TraceQuestion question);

} // namespace clyde
