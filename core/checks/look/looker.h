#pragma once

#include "checks/look/asked.h"
#include "run/launcher.h"
#include "run/prepared_launch.h"

namespace clyde {

/// Builds and launches the extra runs of `lookInto`.
class Looker {
public:
    Looker(PreparedLaunch& prepared, std::optional<unsigned> step,
           std::optional<unsigned> hangingStep);

    std::size_t askedStep() const;
    /// For all later looks. A step that runs once is always looked at in the first frame.
    void moveTo(std::uint64_t frame);
    /// With its file spelt as the front end spells it.
    Location inSources(Location where) const;
    /// Those of the run so far, as the report will have them; the silenced ones too.
    std::vector<Finding> settledFindings() const;

    /// Builds the program for one kind of look, and reports it if that or `work` fails.
    void look(const protocol::Purpose& purpose, const std::string& what,
              const std::function<void(const BuiltProgram&)>& work);
    /// `words` is the size of the results.
    WorkerClient::KernelResult run(const BuiltProgram& program, std::size_t step,
                                   const Asked& asked, std::uint64_t words);
    /// From the frame's start, and asks nothing of the steps before `last`.
    WorkerClient::KernelResult runUpTo(const BuiltProgram& program, std::size_t last,
                                       const Asked& asked, std::uint64_t words);

    PreparedLaunch& prepared;
    /// The one that the user named.
    const std::optional<unsigned> namedStep;
    /// The one with a loop that cannot end.
    std::optional<unsigned> hangingStep;
    const Plan& plan;
    Report& report;
    Launcher launcher;

private:
    bool meetsHang(const protocol::Rewrite& request) const;
};

/// `asked`, with this element of a parameter or a `__local` variable watched.
Asked watching(Asked asked, const std::string& object, const Touch& touch);

} // namespace clyde
